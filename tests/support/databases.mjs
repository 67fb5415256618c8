/** Real databases, and servers that last as long as a test file. */

import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { cached } from '../../pkg-config/shell.mjs';
import { scratchFolder } from './data.mjs';

const python = process.env.SHERWOOD_PYTHON;

/** The reason to skip a test that needs Python and these `programs`, unless skipping is forbidden. */
export function skipWithout(programs = {}) {
  const [absent] = Object.entries({ Python: python, ...programs }).find(([, it]) => !it) ?? [];
  return !process.env.SHERWOOD_NO_SKIPS && absent !== undefined && `there is no ${absent}`;
}

const TYPES = {
  double: { postgresql: 'DOUBLE PRECISION', others: 'DOUBLE' },
  float: { postgresql: 'REAL', others: 'FLOAT' },
  text: { spark: 'STRING', others: 'TEXT' },
  timestamp: { mysql: 'DATETIME(3)', spark: 'TIMESTAMP_NTZ', others: 'TIMESTAMP' },
  instant: { mysql: 'TIMESTAMP(3) NULL', spark: 'TIMESTAMP', others: 'TIMESTAMPTZ' },
};

/**
 * @param {{ engine: string, address?: string }} database
 * @param {{ query: string, rows: object[], types?: object, table?: string }[]} jobs each with the rows
 * of the table `t`. A column holds text or doubles unless `types` says otherwise.
 * @returns {Promise<{ names: string[], rows: unknown[][], seconds: number, error?: string }[]>}
 */
export async function runQueries({ engine, address }, jobs) {
  const described = jobs.map(({ query, rows, types = {}, table = 't' }) => {
    const names = Object.keys(rows[0]);
    const typeOf = (name) => {
      const usual = rows.some((row) => typeof row[name] === 'string') ? 'text' : 'double';
      const type = Object.hasOwn(types, name) ? types[name] : usual;
      return TYPES[type]?.[engine] ?? TYPES[type]?.others ?? type;
    };
    const cells = rows.map((row) => names.map((name) => row[name]));
    return { query, table, names, types: names.map(typeOf), rows: cells };
  });
  const script = fileURLToPath(new URL('databases.py', import.meta.url));
  const env = { ...process.env, PYSPARK_PYTHON: python, SPARK_LOCAL_IP: '127.0.0.1' };
  const running = promisify(execFile)(python, [script], {
    maxBuffer: 1 << 28,
    cwd: scratchFolder(),
    env,
  });
  running.child.stdin.end(JSON.stringify({ engine, address, jobs: described }));
  return JSON.parse((await running).stdout.trim().split('\n').at(-1));
}

function find(program, folders) {
  const all = [...folders, ...process.env.PATH.split(delimiter)];
  return all.map((folder) => join(folder, program)).find(existsSync);
}

const MYSQL = '9.6';

const DEBIAN = '/usr/lib/postgresql';

export const initdb = find('initdb', [
  spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim() ?? '',
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((it) => join(DEBIAN, it, 'bin')) : []),
]);

/** MySQL's own server, and not MariaDB's. Where none is named, micromamba installs one. */
export async function useMysql() {
  const micromamba = find('micromamba', []);
  if (process.env.SHERWOOD_MYSQLD || !micromamba) return process.env.SHERWOOD_MYSQLD;
  const folder = await cached(`mysql-${MYSQL}`, (folder) => {
    const flags = ['-y', '-q', '-p', join(folder, 'env'), '-c', 'conda-forge'];
    execFileSync(micromamba, ['create', ...flags, `mysql-server=${MYSQL}`]);
  });
  return join(folder, 'env/bin/mysqld');
}

/** A folder, and how to run PostgreSQL in it, which refuses to run as root. */
function serverHome() {
  const cwd = scratchFolder();
  if (process.getuid() !== 0) return { cwd };
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  chownSync(cwd, uid, gid);
  return { cwd, uid, gid };
}

/** Resolves once the server logs `ready`, and stops it after the test `t`. */
function serve(t, program, flags, home, ready) {
  const server = spawn(program, flags, { ...home, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'exit');
  t.after(() => server.kill() && ended);
  let log = '';
  return new Promise((resolve, reject) => {
    server.stderr.on('data', (text) => {
      log = (log + text).slice(-4000);
      if (ready.test(log)) resolve();
    });
    ended.then(() => reject(new Error(log)), reject);
  });
}

export async function startPostgresql(t) {
  const home = serverHome();
  const data = ['-D', 'data'];
  execFileSync(
    initdb,
    [...data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'],
    home,
  );
  const flags = [...data, '-F', '-k', home.cwd, '-h', '', '-p', '5432'];
  await serve(t, join(initdb, '../postgres'), flags, home, /ready to accept/);
  return { engine: 'postgresql', address: join(home.cwd, '.s.PGSQL.5432') };
}

export async function startMysql(t, mysqld) {
  const home = { cwd: scratchFolder() };
  const [address, flags] = [
    join(home.cwd, 'socket'),
    ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${home.cwd}/data`],
  ];
  execFileSync(mysqld, [...flags, '--initialize-insecure'], { ...home, stdio: 'pipe' });
  flags.push('--skip-networking', '--mysqlx=OFF', `--socket=${address}`);
  await serve(t, mysqld, flags, home, /ready for connections/);
  return { engine: 'mysql', address };
}
