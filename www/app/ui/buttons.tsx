import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { attempt } from "../state/notices.js";
import { Icon, type IconName } from "./icons.js";

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, ...rest }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class="quiet square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

interface ButtonProps {
  icon?: IconName;
  look?: "primary" | "quiet";
  disabled?: boolean;
  /** If it returns a promise, the button shows that it is busy, and reports a failure. */
  onClick: () => unknown;
  children: ComponentChildren;
}

export function Button({ icon, look, disabled, onClick, children }: ButtonProps): JSX.Element {
  const busy = useSignal(false);
  function act(): void {
    const work = busy.value || onClick();
    if (!(work instanceof Promise)) return;
    busy.value = true;
    void attempt(() => work).then(() => (busy.value = false));
  }
  return (
    <button type="button" class={look} disabled={disabled} aria-busy={busy.value} onClick={act}>
      {busy.value ? <span class="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FileButtonProps extends Omit<ButtonProps, "onClick"> {
  pick: "file" | "files" | "folder";
  onFiles: (files: File[]) => unknown;
}

/** It sets no `accept`, since the content decides the format, and DICOM files often have no extension. */
export function FileButton({ pick, onFiles, ...button }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current!.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple={pick !== "file"}
        {...{ webkitdirectory: pick === "folder" }}
        onChange={({ currentTarget }) => {
          const files = [...currentTarget.files!];
          currentTarget.value = "";
          if (files.length) void attempt(async () => onFiles(files));
        }}
      />
    </>
  );
}
