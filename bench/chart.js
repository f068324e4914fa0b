// Draws docs/performance.svg from the reports of `hindsight bench net --json`, one on each line of input.
import { text } from "node:stream/consumers";

const reports = (await text(process.stdin)).trim().split("\n").map(JSON.parse);
const servers = [
  { name: "Hindsight", colour: "#d1495b", of: (report) => report },
  { name: "bare WebTransport", colour: "#00798c", of: (report) => report.peers.webtransport },
  { name: "Colyseus", colour: "#b07d12", of: (report) => report.peers.colyseus },
  { name: "bare UDP", colour: "#66707a", of: (report) => report.peers.udp },
].filter((server) => reports.every(server.of));

const width = 720;
const height = 360;
const left = 56;
const right = 570;
const top = 44;
const bottom = 310;
const mostClients = Math.max(...reports.map((report) => report.clients));
const x = (clients) => (left + ((right - left) * clients) / mostClients).toFixed(1);
const y = (percent) => (bottom - ((bottom - top) * percent) / 100).toFixed(1);
const label = (at, level, anchor, words, colour = "#333") =>
  `<text x="${at}" y="${level}" dy="0.35em" text-anchor="${anchor}" fill="${colour}">${words}</text>`;

const grid = [0, 25, 50, 75, 100].flatMap((percent) => [
  `<path d="M${left} ${y(percent)}H${right}" stroke="#ddd"/>`,
  label(left - 8, y(percent), "end", `${percent}%`),
]);

// From the lowest line up, so that a name can step clear of the one below it.
const last = (server) => server.of(reports.at(-1)).core_percent;
let free = bottom;
const lines = servers
  .toSorted((a, b) => last(a) - last(b))
  .flatMap((server) => {
    const points = reports.map((report) => [x(report.clients), y(server.of(report).core_percent)]);
    const level = Math.min(y(last(server)), free);
    free = level - 16;
    return [
      `<polyline points="${points.join(" ")}" fill="none" stroke="${server.colour}" stroke-width="2"/>`,
      ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${server.colour}"/>`),
      label(right + 10, level, "start", server.name, server.colour),
    ];
  });

console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    label(left, 18, "start", "Share of one core that a server uses"),
    ...grid,
    ...reports.map((report) => label(x(report.clients), bottom + 16, "middle", report.clients)),
    label((left + right) / 2, bottom + 36, "middle", "clients, in rooms of 10"),
    ...lines,
    "</svg>",
  ].join("\n"),
);
