import { useLayoutEffect, useState } from 'preact/hooks';

/** The view is named after the `#`, so Back and reloading work on any host. */
export function useRoute(): string {
  const [, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    function follow() {
      setHash(location.hash);
      scrollTo(0, 0);
    }
    window.addEventListener('hashchange', follow);
    return () => window.removeEventListener('hashchange', follow);
  }, []);
  return location.hash.slice(1);
}

export function goTo(route: string): void {
  location.hash = route;
}
