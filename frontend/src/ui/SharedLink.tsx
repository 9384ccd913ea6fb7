import { Input } from "./forms";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export function SharedLink({ path, label, hint }: { path: string; label: string; hint: string }) {
  return (
    <>
      <Input
        label={label}
        hint={hint}
        value={location.origin + path}
        readOnly
        autoFocus
        onFocus={(event) => event.currentTarget.select()}
      />
      {LOOPBACK.includes(location.hostname) && (
        <p className="notice">
          This address works only on this computer. For a colleague elsewhere on your network, start
          the annotator with <code>serve --host 0.0.0.0</code> and make the link from the address
          that it prints.
        </p>
      )}
    </>
  );
}
