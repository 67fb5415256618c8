import { Bandit, openWorkspace } from 'sherwood-ml';
import { work } from '../../work.js';

export async function GET() {
  return Response.json(await work({ Bandit, openWorkspace }));
}
