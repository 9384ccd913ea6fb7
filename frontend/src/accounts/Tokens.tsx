import { api } from "../api/client";
import { moment } from "../ui/format";
import { Form, Input, Problem } from "../ui/forms";

export function Tokens() {
  const tokens = api.useSuspenseQuery("get", "/api/tokens").data;
  const make = api.useMutation("post", "/api/tokens");
  const revoke = api.useMutation("delete", "/api/tokens/{token_id}", { onSuccess: make.reset });
  return (
    <section className="card stack">
      <h2>API tokens</h2>
      <small>A script that has one can do all that you can in your projects.</small>
      {tokens.map(({ id, name, made_at, used_on }) => (
        <div key={id} className="row">
          <span className="grow">
            <bdi>{name}</bdi>{" "}
            <small>
              made {moment(made_at)}; {used_on ? `last used on ${used_on}` : "never used"}
            </small>
          </span>
          <button onClick={() => revoke.mutate({ params: { path: { token_id: id } } })}>
            Revoke
          </button>
        </div>
      ))}
      <Problem of={revoke} />
      {make.data && (
        <Input
          label="Your new token"
          hint="Copy it now. It is not shown again."
          value={make.data.token}
          readOnly
          onFocus={({ target }) => target.select()}
        />
      )}
      <Form
        request={make}
        action="Make a token"
        onSubmit={({ text }, form) =>
          make.mutate({ body: { name: text("name") } }, { onSuccess: () => form.reset() })
        }
      >
        <Input label="What it is for" name="name" maxLength={200} required />
      </Form>
    </section>
  );
}
