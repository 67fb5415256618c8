// @vitest-environment jsdom

import * as sherwood from 'sherwood-ml';
import * as bandit from 'sherwood-ml/bandit';
import * as predict from 'sherwood-ml/predict';
import { expect, test } from 'vitest';
import check from './checks.cjs';

check({ test, expect }, { sherwood, predict, bandit });
