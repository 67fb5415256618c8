import { useLayoutEffect, useState } from 'preact/hooks';

/** The view is named after the `#`, so Back and reloading work on any host. */
export function useRoute(): string {
  const [, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = () => setHash(location.hash);
    window.addEventListener('hashchange', follow);
    return () => window.removeEventListener('hashchange', follow);
  }, []);
  return location.hash.slice(1);
}

export function goTo(route: string): void {
  location.hash = route;
}
