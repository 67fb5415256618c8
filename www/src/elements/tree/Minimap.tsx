import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Camera } from './Camera';
import { enclose, type Layout } from './layout';
import { Outline } from './Outline';

/** A large tree squeezed into a strip, with the part in view marked. Pointing at it goes there. */
export function Minimap({ layout, camera }: { layout: Layout; camera: Camera }) {
  const whole = useMemo(() => enclose([...layout.values()]), [layout]);
  const [viewport, setViewport] = useState(camera.viewport);
  useLayoutEffect(() => camera.watch(setViewport), [camera]);
  const share = (length: number, of: number) => `${(100 * length) / of}%`;

  function go(event: PointerEvent) {
    if (event.buttons !== 1) return;
    const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
    camera.lookAt(
      whole.x + (whole.width * (event.clientX - left)) / width,
      whole.y + (whole.height * (event.clientY - top)) / height,
    );
  }

  // Hidden from screen readers, whose users move through the tree itself.
  return (
    <div class="minimap" aria-hidden="true" onPointerDown={go} onPointerMove={go}>
      <svg
        viewBox={`${whole.x} ${whole.y} ${whole.width} ${whole.height}`}
        preserveAspectRatio="none"
        role="presentation"
      >
        <Outline layout={layout} />
      </svg>
      <div
        style={{
          left: share(viewport.x - whole.x, whole.width),
          top: share(viewport.y - whole.y, whole.height),
          width: share(viewport.width, whole.width),
          height: share(viewport.height, whole.height),
        }}
      />
    </div>
  );
}
