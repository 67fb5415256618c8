'use client';

import { useEffect } from 'react';
import { Bandit, openWorkspace } from 'sherwood-ml';
import { show, work } from '../work.js';

export function Trainer() {
  useEffect(() => void show(work({ Bandit, openWorkspace })), []);
  return null;
}
