// The page's data, for the type check only. docs/reference/control-api.md describes the fields.

interface Action {
  rule: string;
  action: string;
  object?: string;
  from_ms?: number;
  from_seq?: number;
  until_ms?: number;
  until_seq?: number;
  watchers?: StaleRead;
}

interface StaleRead {
  rule: string;
  kind: string;
  object: string;
  change: string;
  saw: string;
  truth: string;
  fields?: { name: string; saw?: unknown; truth?: unknown; withheld?: boolean }[];
  write: { seq?: number; call: string; at_ms: number };
}

interface Cause {
  rule?: string;
  text: string;
}

/** A cause, and the call that it is about. */
interface Sentence extends Cause {
  seq: number;
}

interface Wait {
  for: string;
  already_happened?: boolean;
}

/** A journal line, or a held call. A held call has a temporary `seq`, which only orders it. */
interface Call {
  seq: number;
  number?: number;
  at_ms: number;
  arrived_ms?: number;
  arrived_seq?: number;
  call: string;
  kind: string;
  object: string;
  kinds?: string[];
  objects?: string[];
  path?: string;
  caller: string;
  status: number;
  error?: string;
  effect?: string;
  origin?: string;
  fault?: string;
  duplicate?: boolean;
  duplicate_of?: number;
  lost?: boolean;
  waiting?: Wait & { rule: string };
  detail?: Record<string, unknown>;
  actions?: Action[];
  stale?: StaleRead[];
  causes?: Cause[];
}

interface RuleResult {
  name: string;
  passed: boolean;
  match?: string[];
  closest?: { call: string; object: string; path?: string; reason: string }[];
  waited?: Wait;
}

interface Expectation {
  description: string;
  passed: boolean;
  failures: string[];
  calls: number[];
  before_reset?: boolean;
}

interface Finding {
  id: string;
  level: string;
  object: string;
  message: string;
  plan?: string;
  section?: string;
  calls?: number[];
  replay?: string;
}

interface Verdict {
  passed: boolean;
  error?: string;
  description: string | null;
  seed: number;
  fingerprint: string;
  calls: number;
  parked: number;
  journal_dropped: number;
  story: Sentence[];
  faults: (RuleResult & { fired: number })[];
  expectations: Expectation[];
  findings: Finding[];
  notes: { topic: string; message: string; count: number }[];
  held: Call[];
  hosts_refused: string[];
  command?: { status: number; timed_out: boolean };
  expected_failure?: { text: string; passed: boolean; reason?: string };
  fast_forward?: { client_ms: number; wall_ms: number; not_skipped_ms?: number; reason?: string };
  /** From `explore`. `index` is a relative link. */
  finding?: { name: string; index: string };
  /** From `check-broker`. */
  checks?: number;
  errors?: string[];
  not_removed?: string[];
}

/** What a report embeds, and what GET timeline returns. Only the latter has `run` and `held`. */
interface Data {
  verdict: Verdict;
  upstreams: string[];
  lines: Call[];
  run?: string;
  held?: Call[];
}

/** What the page shows. `id` is empty for a report, and changes when a live server is reset. */
interface Run {
  id: string;
  verdict: Verdict;
  upstreams: string[];
  calls: Call[];
}

/** The calls of one object. They are given by their indexes in the view. */
interface Lane {
  key: string;
  row: number;
  kind: string;
  name: string;
  marks: number[];
  bands: { index: number; action: Action }[];
  touched: boolean;
}

/** What the user has chosen. An empty string stands for the default. */
interface Address {
  call: string;
  run: string;
  filter: string;
  only: string;
  lane: string;
  axis: string;
}

type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string | false | undefined;
