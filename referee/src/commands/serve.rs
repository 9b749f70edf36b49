//! `referee serve`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::path::{Path, PathBuf};

use common::{Error, Result, signals};
use entrants::Workers;
use rules::any::Game;
use settings::{LimitOptions, game_option};
use store::{Destination, GameIndex, RunWatch};
use web::{Follower, Lobby, Privacy, Server};

use super::privacy::PrivacyOptions;
use super::{ExpectedGame, HarnessOption};
use crate::console;
use crate::view::Terminal;

const USUAL_PORT: u16 = 8000;

const GAME_HELP: &str =
    "The game that the play page opens on, or a rules program to offer there [default: the run's]";

#[derive(clap::Args)]
#[command(mut_arg("game", |flag| flag.help(GAME_HELP)))]
pub(crate) struct Args {
    /// The run to follow, which need not have started [default: the latest under runs/]
    run: Option<PathBuf>,
    /// A bot to offer on the play page beside the built-ins; it can be given more than once
    #[arg(long, value_name = "BOT")]
    bot: Vec<String>,
    /// The address to listen on; 0.0.0.0 shows the results to the whole network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    bind: IpAddr,
    /// The port; 0 for any that is free [default: 8000, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// A name by which browsers may ask for this machine, besides its addresses and localhost
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Let others play, where the address is not loopback
    #[arg(long)]
    allow_play: bool,
    /// The run folder of the first game that is played; the others are numbered [default: runs/browser]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    harness: HarnessOption,
    #[command(flatten)]
    privacy: PrivacyOptions,
    #[command(flatten)]
    game: ExpectedGame,
    /// An option for that rules program, such as size=6 [default: those of the run]
    #[arg(long, value_name = "KEY=VALUE", value_parser = game_option, requires = "game")]
    option: Vec<(String, serde_json::Value)>,
    #[command(flatten)]
    limits: LimitOptions,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { "127.0.0.1" } else { text }.parse()
}

pub(super) fn run(args: Args) -> Result<()> {
    let is_local = args.bind.is_loopback();
    if args.privacy.private && !is_local {
        let cause = format!("anyone who can reach {} would see the private data", args.bind);
        return Err(Error::input(cause)
            .remedy("leave out --private or --bind; from another machine, use an SSH tunnel"));
    }
    let may_play = is_local || args.allow_play;
    let watch = RunWatch::new(args.run.clone());
    let folder = watch.current().cloned();
    if !may_play && !args.bot.is_empty() {
        return Err(Error::input("nobody could play that bot").remedy("add --allow-play"));
    }
    let index = folder.clone().map(GameIndex::read).transpose()?;
    if let Some(index) = &index {
        index.run.manifest.require_two_players()?;
    }
    let privacy = args.privacy.level(index.as_ref().map_or(&[], |index| index.run.entries()))?;
    let played = index.as_ref().map(|index| index.run.settings().rules.clone());
    if let Some(played) = played.as_ref().filter(|_| args.run.is_some()) {
        args.game.check(played)?;
    }
    let game = args.game.options().map(|game| game.with_options(args.option.clone()));
    game.as_ref().map(|game| game.rules()).transpose()?;
    let is_for_play = may_play && args.run.is_none() && (game.is_some() || !args.bot.is_empty());
    let (stop, lobby) = if may_play {
        let limits = args.limits.anchored(Path::new(""))?;
        let loaded =
            game.map(|game| game.load(&limits, None, &Terminal)?.rules().map_err(Error::from));
        let featured = match (loaded.transpose()?, played) {
            (Some(named), Some(played))
                if named.program().is_some()
                    && named.is_same_kind(&played)
                    && args.option.is_empty() =>
            {
                Some(played.with_program(named.program().cloned()))
            }
            (named, played) => named.or(played),
        };
        // A program that cannot set up a game is reported now, and not to the first player.
        featured.clone().filter(|rules| !rules.lacks_program()).map(Game::new).transpose()?;
        let workers = Workers::new(None, limits.memory_bytes(), &limits.confinement(), &Terminal)?;
        let private = folder.as_ref().and_then(|folder| folder.path().canonicalize().ok());
        let out = args.out.unwrap_or_else(Destination::of_browser);
        // Whoever plays on this very machine may see why their own bot failed.
        let is_alone = is_local && args.allow_host.is_empty() && privacy == Privacy::Public;
        let is_private = is_alone || privacy == Privacy::Private;
        let shown = if is_private { Privacy::Private } else { Privacy::Public };
        let harness = args.harness.find_or_none()?;
        let lobby = Lobby::new(&args.bot, harness, limits, &workers, private, out, shown)?;
        let lobby = lobby.shared(!is_local || !args.allow_host.is_empty());
        (workers.stop.clone(), Some(lobby.featuring(featured)))
    } else {
        (signals::stop_on_interrupt()?, None)
    };

    let listener = match TcpListener::bind((args.bind, args.port.unwrap_or(USUAL_PORT))) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && args.port.is_none() => {
            TcpListener::bind((args.bind, 0))
        }
        bound => bound,
    };
    let listener = listener.map_err(|error| {
        Error::input(format!("cannot listen on {}: {error}", args.bind))
            .remedy("choose another --port or --bind")
    })?;
    let mut address = listener.local_addr().map_err(Error::host)?;
    if address.ip().is_unspecified() {
        let port = address.port();
        console::note(&format!("Others can use this machine's own address, with port {port}."));
        address.set_ip(match address.ip() {
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    console::print(&format!("http://{address}/\n"))?;
    console::note(&match (&folder, &args.run) {
        (Some(folder), _) => format!("Following {}.", folder.path().display()),
        (None, Some(path)) => format!("There is no run at {} yet. Waiting for it.", path.display()),
        (None, None) => "There is no run yet. The next one will be followed.".into(),
    });
    let (advice, page) = match is_for_play {
        true => ("To play, open this address in a browser", "play"),
        false => (
            "Open that address in a browser. Its front page shows the champion, so for a class, \
             open the projector",
            "projector",
        ),
    };
    console::note(&format!("{advice}:\nhttp://{address}/#/{page}\nCtrl-C stops the server."));
    if let Some(fresher) = watch.fresher() {
        console::warn(&format!("{} is a later run; name it to show it", fresher.path().display()));
    }
    let follower = Follower::start(watch, index, privacy, &Terminal);
    let expects_run = args.run.is_some() || lobby.is_none();
    Server::new(follower, expects_run, lobby, args.allow_host, &Terminal).serve(listener, &stop)
}
