import type { Branch } from './branches';

interface KeyAction {
  readonly branch: Branch | undefined;
  readonly toggle?: boolean;
}

/** What a key does in the WAI-ARIA tree pattern, or nothing if the tree has no use for it. */
export function actionForKey(
  key: string,
  current: Branch,
  isOpen: boolean,
  visible: readonly Branch[],
): KeyAction | undefined {
  const toggle = { branch: current, toggle: true };
  switch (key) {
    case 'ArrowDown':
      return { branch: visible[visible.indexOf(current) + 1] };
    case 'ArrowUp':
      return { branch: visible[visible.indexOf(current) - 1] };
    case 'ArrowRight':
      return isOpen ? { branch: current.children[0] } : toggle;
    case 'ArrowLeft':
      return isOpen ? toggle : { branch: current.parent };
    case 'Home':
      return { branch: visible[0] };
    case 'End':
      return { branch: visible.at(-1) };
    case 'Enter':
    case ' ':
      return toggle;
    default:
      return undefined;
  }
}
