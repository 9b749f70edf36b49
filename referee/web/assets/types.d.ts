// The data that the referee gives the pages.

/** From 1 to 4. */
type Seat = number;
type Cell = { row: number; col: number };
type Step = { from: string; to: string };
/** A move of a rules program's game. */
type ListedMove = Record<string, unknown>;
type Move = Cell | Step | ListedMove;
type ConnectRules = {
  game: "connect-n";
  rows: number;
  cols: number;
  connect: number;
  gravity: boolean;
  exact?: boolean;
};
type Rules = ConnectRules | { game: "chess" } | { game: string; options: object };
/** 0 is empty, and 1 and 2 are the seats' stones. */
type Square = number | string;
/** What a rules program drew. `changed` is in place of `grid`, and has each cell that differs from the last grid. */
type Picture = { grid?: Square[][]; changed?: [number, number, Square][]; text?: string };
type Ending = { winner: Seat | null; reason: string };
/** The player is out after `ply` moves. */
type Forfeit = { seat: Seat; ply: number; reason: string };
type Moves = {
  moves: Move[];
  /** Who played each move, unless players 1 and 2 take turns and player 1 begins. */
  seats?: Seat[];
  /** Whose turn it is in a game in play. */
  mover?: Seat | null;
  /** One before the first move, and one after each. */
  pictures?: Picture[];
  ms: (number | null)[];
  info: string[];
  opening: number;
  players: string[];
  rules: Rules;
  start?: string | null;
  /** Among three or four players: who is out. */
  out?: Forfeit[];
  time_ms: number;
  /** Under a clock or a bank: the times in words, the limit on each move, and each seat's limit after the last move. */
  clock?: string;
  limits_ms?: number[];
  last_limits_ms?: number[];
};

type Game = Moves & {
  id: string;
  stage: string;
  round: number | null;
  title: string;
  line: Move[];
  result: Ending;
  /** What a rules program said of the result. */
  score?: string;
  times?: number[];
  detail?: string;
  logs?: (string | null)[];
  ruled?: Ending;
  counts?: false;
  /** The names of the colours that were chosen on the play page. */
  colours?: string[];
  marks?: Mark[];
  analysis?: string;
  occasion?: string;
  private?: true;
};
type Mark = { move: number; text: string; proven: boolean; better: Move };

type Row = {
  key: string;
  name: string;
  place: number | null;
  rank: number | null;
  played: number;
  wins: number;
  draws: number;
  losses: number;
  forfeits: number;
  points: number;
  byes: number;
  group?: number;
  tiebreak: string | null;
  elo?: number;
  elo_low?: number;
  elo_high?: number;
};

type Match = {
  title: string;
  round: number;
  sides: { name: string; seed: number }[];
  winner: string | null;
  decided_by: string | null;
  games: { id: string; number: number; points: number[]; lightning: boolean }[];
};

type Run = {
  /** It differs for another run, and after an update. */
  id: string;
  title: string;
  game: string;
  format: string | null;
  time: string;
  /** It is null unless the playoff has other times. */
  playoff_time: string | null;
  has_clock: boolean;
  /** The qualifier's points for a win, a draw and a loss, unless they are the usual ones. */
  scoring: number[] | null;
  private: boolean;
  finished: boolean;
  played: number;
  remaining: number;
  unchecked: number;
  champion: string | null;
  rows: Row[];
  matches: Match[];
  rulings: { text: string; games: string[] }[];
  absent: string[];
};

type Listed = {
  id: string;
  stage: string;
  round: number | null;
  first: boolean;
  opponent: string;
  points: number;
  reason: string;
  forfeited: boolean;
  scores: boolean;
  plies: number;
  slowest: number;
  limit: number;
};
/** The fields of `Listed`, in that order. */
type ListedItems = [
  string,
  string,
  number | null,
  boolean,
  string,
  number,
  string,
  boolean,
  boolean,
  number,
  number,
  number,
];
/** `before` is the entrant's Elo before the update, and `changed` is whether it got a new version. */
type Update = { at: string; before: number | null; changed: boolean };
type Entrant = { games: ListedItems[]; place: string[]; bands: number[]; authors: string[]; updates: Update[] };

/** One part of a document. A table's heading says whether its column holds numbers. */
type Part = {
  heading?: string;
  text?: string;
  verbatim?: string;
  table?: { headings: [string, boolean][]; rows: string[][] };
};
type Feedback = {
  title: string;
  game: string;
  student: string;
  entrant: string | null;
  mark: Part[];
  check: Part[] | null;
  place: string[] | null;
  games: ListedItems[] | null;
  replays: Record<string, Game> | null;
};

/** `stamp` changes with the data. It is null while a server has no run. */
type Version = { stamp: number | null; gameFiles?: number; isStopped?: boolean };
/** The match of one entrant against another, if they have met. `shade` is 0, 1 or 2 for lost, level or won. */
type Meeting = (a: Row, b: Row) => { own: number; other: number; shade: number; text(): string; href(): string } | null;
type CrossDrawing = { el: HTMLElement; markRow: (index: number) => void; repaint?: () => void };
type Setting = {
  hasRun?: boolean;
  isLive?: boolean;
  private?: boolean;

  play?: Offer | null;
  game?: Game;
  feedback?: Feedback;
};

/** What a board is asked to show. `seatAt` gives the seat, from 0, that moves after `ply` moves. */
type Scene<M> = {
  moves: M[];
  seatAt: (ply: number) => number;
  pictures?: Picture[];
  line?: M[];
  legal?: M[];
  hint?: M | null;
};
type Board<M> = { el: Element; show: (scene: Scene<M>) => void };

/** One game's drawing and notation. Seats count from 0, and `onPick` is given a move, legal or not. */
type Plug<M> = {
  rows: number;
  cols: number;
  usualPlies: number;
  firstSeat: number;
  sides: string[];
  token: (seat: number) => Element;
  text: (move: M) => string;
  /** As the referee reads it from a person. */
  typed: (move: M) => string;
  board: (onPick: ((move: M) => void) | undefined, nearSeat: number) => Board<M>;
};

/** A page. `update` is called when a run that is followed changes, and `leave` when the page is left. */
type View = {
  el: HTMLElement;
  /** What the browser calls the page, before the name of the run. */
  title?: string;
  /** What takes the keyboard when the page opens, if that is not the page as a whole. */
  focus?: HTMLElement | SVGElement;
  update?: (run: Run) => void;
  leave?: () => void;
  /** Whether it stands in for a page that could not be opened. */
  hasFailed?: boolean;
  /** It is called once the page is on the screen, and so has a size. */
  onShown?: () => void;
  /** It is called when the theme has changed. */
  repaint?: () => void;
  onKey?: (event: KeyboardEvent) => void;
};
type Child = Node | string | number | null | undefined | false;
type Column<T> = {
  title: string;
  value: (row: T) => string | number | null | undefined;
  cell?: (row: T) => Child;
  kind?: string;
};
