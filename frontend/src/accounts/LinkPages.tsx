/** Where the one-time links lead. */

import { useState } from "react";
import { Navigate, useParams } from "react-router";
import { api } from "../api/client";
import { ROLES } from "../projects/project";
import { Form } from "../ui/forms";
import { Doorway } from "../ui/Page";
import { useSession } from "./session";
import { credentials, NewAccount, NewPassword, SignIn } from "./SignIn";

export function SetupPage() {
  const token = useParams().token!;
  const setUp = api.useMutation("post", "/api/setup");
  if (!useSession().needs_setup) return <Navigate to="/" replace />;
  return (
    <Doorway title="Welcome">
      <p>Make the first account. You can invite colleagues from inside a project.</p>
      <Form
        request={setUp}
        action="Make my account"
        onSubmit={(values) => setUp.mutate({ body: { ...credentials(values), token } })}
      >
        <NewAccount />
      </Form>
    </Doorway>
  );
}

export function JoinPage() {
  const params = { path: { token: useParams().token! } };
  const { account } = useSession();
  const invitation = api.useSuspenseQuery("get", "/api/invitations/{token}", { params }).data;
  const join = api.useMutation("post", "/api/invitations/{token}");
  const [hasAccount, setHasAccount] = useState(false);
  if (join.isSuccess) return <Navigate to={`/projects/${invitation.project_id}`} replace />;
  return (
    <Doorway title={`Join “${invitation.project_name}”`}>
      <p>Your role: {ROLES[invitation.role].toLowerCase()}.</p>
      {!account && hasAccount ? (
        <SignIn />
      ) : (
        <Form
          request={join}
          action={account ? `Join as ${account.name}` : "Join"}
          onSubmit={(values) =>
            join.mutate({ params, body: { new_account: account ? null : credentials(values) } })
          }
        >
          {!account && <NewAccount />}
        </Form>
      )}
      {!account && (
        <button className="plain" onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount ? "I need a new account" : "I already have an account here"}
        </button>
      )}
    </Doorway>
  );
}

export function ResetPage() {
  const token = useParams().token!;
  const reset = api.useMutation("post", "/api/password/reset");
  if (reset.isSuccess) return <Navigate to="/" replace />;
  return (
    <Doorway title="Choose a new password">
      <Form
        request={reset}
        action="Save and sign in"
        onSubmit={(values) => reset.mutate({ body: { token, password: values.text("password") } })}
      >
        <NewPassword />
      </Form>
    </Doorway>
  );
}
