import { api, client } from "../api/client";
import { ServerLog } from "../projects/Log";
import { Form, Input, Select } from "../ui/forms";
import { Heading } from "../ui/Page";
import { applyTheme, preference, setPreference } from "../ui/preferences";
import { SharedLink } from "../ui/SharedLink";
import { useVisit } from "./session";
import { NewPassword } from "./SignIn";
import { TopBar } from "./TopBar";
import { Tokens } from "./Tokens";

const THEMES = { system: "As the computer is set", light: "Light", dark: "Dark" };

export function AccountPage() {
  const { account } = useVisit();
  const change = api.useMutation("put", "/api/password");
  const link = api.useMutation("post", "/api/password/link");
  const signOut = () => void client.DELETE("/api/session").then(() => location.assign("/"));
  return (
    <>
      <TopBar />
      <main className="page narrow">
        <Heading title={account.name}>
          <button onClick={signOut}>Sign out</button>
        </Heading>
        <section className="card">
          <Select
            label="Colours"
            options={Object.entries(THEMES)}
            defaultValue={preference("theme") ?? "system"}
            onChange={({ target }) => {
              setPreference("theme", target.value);
              applyTheme(target.value);
            }}
          />
        </section>
        <section className="card stack">
          <h2>Your password</h2>
          <Form
            request={change}
            action="Change password"
            done={change.isSuccess && "Changed."}
            onSubmit={({ text }) =>
              change.mutate({ body: { old_password: text("old"), password: text("password") } })
            }
          >
            <Input label="Current password" name="old" type="password" required />
            <NewPassword label="New password" />
          </Form>
        </section>
        <Tokens />
        {account.is_administrator && (
          <section className="card stack">
            <h2>Someone has forgotten their password</h2>
            <Form
              request={link}
              action="Make a link"
              onSubmit={({ text }) => link.mutate({ body: { name: text("name") } })}
            >
              <Input label="Their name" name="name" required />
            </Form>
            {link.data && (
              <SharedLink
                path={link.data.path}
                label="Send them this"
                hint="It works once, for three days."
              />
            )}
          </section>
        )}
        {account.is_administrator && <ServerLog />}
      </main>
    </>
  );
}
