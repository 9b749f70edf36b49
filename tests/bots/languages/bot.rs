//! Plays the first legal move.

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        if line.contains("\"start\"") {
            println!("{{\"ready\":true}}");
        } else if let Some((_, legal)) = line.split_once("\"legal\":[") {
            println!("{}", legal.split_inclusive('}').next().unwrap_or_default());
        }
    }
}
