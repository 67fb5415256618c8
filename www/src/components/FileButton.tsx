import type { ComponentChildren } from 'preact';

interface Props {
  onFile: (file: File) => void;
  primary?: boolean;
  children: ComponentChildren;
}

/** It accepts any name, since logs have no usual ending. */
export function FileButton({ onFile, primary, children }: Props) {
  return (
    <label class={primary ? 'button primary' : 'button'}>
      {children}
      <input
        class="visually-hidden"
        type="file"
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) onFile(file);
          // Otherwise the same file, once mended, could not be chosen again.
          input.value = '';
        }}
      />
    </label>
  );
}
