// The data of the play page.

type Offer = {
  bots: { key: string; name: string }[];
  /** `unable` holds the keys of the bots that cannot play the game, and `unableAmongMore` is for three or four. */
  presets: { name: string; rules: Rules; unable: string[]; unableAmongMore: string[] }[];
  hasTime: boolean;
};
/** What was chosen for one seat. A person has no `bot`, and a bot has no `name`. */
type Side = { bot: string | null; name: string; colour: string };
type NewGame = { game: object; players: Side[]; time_ms?: number; moves?: string };
type Playing = Moves & {
  version: number;
  sides: Side[];
  preparing: string | null;
  legal: Move[];
  hint: Move | null;
  has_hints: boolean;
  objection: string | null;
  printed: string[];
  lines: number;
  finished: Game | null;
  crash: { error: string; place: string | null } | null;
  stopped: { why: string; detail: string; needs_new_game: boolean } | null;
};
/** An unfinished game has no `result`. */
type PlayedGame = { token: string; players: string[]; title: string; plies: number; result: Ending | null; at: number };
/** What the buttons and the board of a game in play can ask for. */
type GameActions = {
  send: (ply: number, action: object) => void;
  /** Starts a game in place of this one. */
  another: (newGame: NewGame) => void;
  retry: () => void;
  /** Keeps this game for later, and opens the form. */
  putAside: () => void;
};
