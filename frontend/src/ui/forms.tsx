import { useId, type ComponentProps, type ReactNode } from "react";

/** What a form or button needs to know about the request that it sends. */
export interface Request {
  isPending: boolean;
  error: { detail: string } | null;
}

export interface Values {
  text: (name: string) => string;
  all: (name: string) => string[];
  has: (name: string) => boolean;
}

export function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  const all = (name: string) => data.getAll(name).filter((value) => typeof value === "string");
  return { all, text: (name) => all(name)[0] ?? "", has: (name) => data.has(name) };
}

export const itemsIn = (text: string) =>
  text
    .split(/[\n,;]/)
    .map((item) => item.trim())
    .filter(Boolean);

interface FormProps {
  request: Request;
  action: string;
  onSubmit: (values: Values, form: HTMLFormElement) => void;
  done?: string | false;
  children?: ReactNode;
}

export function Form({ request, action, onSubmit, done, children }: FormProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(valuesOf(event.currentTarget), event.currentTarget);
      }}
    >
      {children}
      <Problem of={request} />
      <div className="row">
        <button className="primary" disabled={request.isPending}>
          {request.isPending ? `${action}…` : action}
        </button>
        {done && <span role="status">{done}</span>}
      </div>
    </form>
  );
}

export function Problem({ of }: { of: Pick<Request, "error"> }) {
  return (
    of.error && (
      <p className="notice problem" role="alert">
        {of.error.detail}
      </p>
    )
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function Field({ label, hint, control }: Labelled & { control: (ids: object) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return <Field {...{ label, hint }} control={(ids) => <input dir="auto" {...ids} {...rest} />} />;
}

export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">) {
  return (
    <Field {...{ label, hint }} control={(ids) => <textarea dir="auto" {...ids} {...rest} />} />
  );
}

export function Options({ of }: { of: Iterable<readonly [string | number, string]> }) {
  return [...of].map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

type SelectProps = Labelled &
  ComponentProps<"select"> & { options: Parameters<typeof Options>[0]["of"] };

export function Select({ label, hint, options, ...rest }: SelectProps) {
  const control = (ids: object) => (
    <select {...ids} {...rest}>
      <Options of={options} />
    </select>
  );
  return <Field {...{ label, hint, control }} />;
}

export function Check({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

type FileButtonProps = {
  label: string;
  onFiles: (files: File[]) => void;
} & ComponentProps<"input">;

export function FileButton({ label, onFiles, className = "", ...rest }: FileButtonProps) {
  return (
    <label className={`button ${className}`}>
      {label}
      <input
        type="file"
        className="unseen"
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          input.value = "";
        }}
        {...rest}
      />
    </label>
  );
}
