import type { ReactNode } from "react";
import { Link, useRouteError } from "react-router";
import icon from "./icon.svg";

export function Brand() {
  return (
    <Link to="/" className="brand">
      <img src={icon} alt="" width={24} height={24} />
      MIPVU Annotator
    </Link>
  );
}

export function Heading({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="heading">
      <title>{`${title} · MIPVU Annotator`}</title>
      <h1>{title}</h1>
      <div className="row">{children}</div>
    </div>
  );
}

/** A page with one small thing on it, such as signing in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="doorway">
      <Brand />
      <div className="card stack">
        <Heading title={title} />
        {children}
      </div>
    </main>
  );
}

export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}

export function ErrorPage() {
  const error = useRouteError();
  return (
    <Doorway title="This page cannot be shown">
      <p role="alert">{error instanceof Error ? error.message : "There is no such page."}</p>
      <div className="row">
        <button className="primary" onClick={() => location.reload()}>
          Try again
        </button>
        <a href="/">Go to your projects</a>
      </div>
    </Doorway>
  );
}

export function Meter({ done, total, label }: { done: number; total: number; label: string }) {
  const share = total ? Math.floor((100 * Math.min(done, total)) / total) : 0;
  return (
    <span className="meter">
      <progress value={done} max={total || 1} aria-label={label} />
      {share}%
    </span>
  );
}
