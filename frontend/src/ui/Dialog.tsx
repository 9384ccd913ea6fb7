import { Suspense, useEffect, useId, useRef, useState, type ReactNode } from "react";
import { Loading } from "./Page";

interface DialogProps {
  title: string;
  onClose?: () => void;
  isWide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, isWide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={isWide ? "wide" : ""}
      aria-labelledby={id}
      onCancel={(event) => {
        if (event.target !== event.currentTarget) return; // a file chooser was cancelled
        event.preventDefault();
        onClose?.();
      }}
    >
      <div className="heading">
        <h2 id={id}>{title}</h2>
        {onClose && <button onClick={onClose}>Close</button>}
      </div>
      <Suspense fallback={<Loading />}>
        <div className="stack">{children}</div>
      </Suspense>
    </dialog>
  );
}

interface OpenerProps extends Omit<DialogProps, "onClose" | "children"> {
  label?: string;
  className?: string;
  children: (close: () => void) => ReactNode;
}

/** A button, and the dialog that it opens. */
export function Opener({ label, className, children, ...dialog }: OpenerProps) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" className={className} onClick={() => setOpen(true)}>
        {label ?? dialog.title}
      </button>
      {isOpen && (
        <Dialog {...dialog} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}
