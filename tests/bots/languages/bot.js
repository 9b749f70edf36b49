// Plays the first legal move.
const lines = require("node:readline").createInterface({ input: process.stdin });

lines.on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") console.log(JSON.stringify({ ready: true }));
  if (message.type === "turn") console.log(JSON.stringify(message.legal[0]));
});
