import { testCluster } from './clusters.mjs';

await testCluster('Spark', new URL('on_spark.py', import.meta.url));
