import { testCluster } from './clusters.mjs';

await testCluster('Dask', new URL('on_dask.py', import.meta.url));
