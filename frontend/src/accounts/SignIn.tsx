import { api } from "../api/client";
import { Form, Input, type Values } from "../ui/forms";

export const credentials = (values: Values) => ({
  name: values.text("name"),
  password: values.text("password"),
});

export function SignIn({ name }: { name?: string }) {
  const signIn = api.useMutation("post", "/api/session");
  return (
    <Form
      request={signIn}
      action="Sign in"
      onSubmit={(v) => signIn.mutate({ body: credentials(v) })}
    >
      <Input label="Name" name="name" autoComplete="username" defaultValue={name} required />
      <Input
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        required
      />
    </Form>
  );
}

export function NewPassword({ label = "Password" }: { label?: string }) {
  return (
    <Input
      label={label}
      hint="Eight characters or more."
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={8}
      required
    />
  );
}

export function NewAccount() {
  return (
    <>
      <Input
        label="Name"
        hint="You sign in with it, and it stands beside your work."
        name="name"
        autoComplete="username"
        maxLength={200}
        required
        autoFocus
      />
      <NewPassword />
    </>
  );
}
