import { SherwoodError } from 'sherwood-ml';
import { Trainer } from './trainer.js';

export default function Page() {
  return (
    <main>
      <h1>{new SherwoodError('disposed', 'Imported on the server').message}</h1>
      <Trainer />
    </main>
  );
}
