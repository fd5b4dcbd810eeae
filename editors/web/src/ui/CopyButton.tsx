import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { complain } from "../state/notice";
import { Icon, type IconName } from "./Icon";

interface Props {
  text: () => string | Promise<string>;
  caption?: string;
  label?: string;
  icon?: IconName;
  class?: string;
  disabled?: boolean;
}

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, caption = "Copy", label, icon = "copy", ...rest }: Props): JSX.Element {
  const isCopied = useSignal(false);
  useSignalEffect(() => {
    const timer = isCopied.value ? setTimeout(() => (isCopied.value = false), CONFIRMATION_MS) : undefined;
    return () => clearTimeout(timer);
  });
  const copy = async (): Promise<void> => {
    if (!isSecureContext)
      throw new Error("The browser lets a page copy only if it comes over https or from localhost.");
    await navigator.clipboard.writeText(await text());
    isCopied.value = true;
  };
  return (
    <button {...rest} aria-label={label} onClick={() => void copy().catch(complain)}>
      <Icon name={isCopied.value ? "check" : icon} />
      <span class="caption" aria-live="polite">
        {isCopied.value ? "Copied" : caption}
      </span>
    </button>
  );
}
