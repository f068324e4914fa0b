// Local Network Access: a browser asks before a page may reach an address that is more private than its own. A fetch,
// WebSocket or WebTransport that it blocks fails just as if no server were there, so only the permission can tell.

/** From the least private to the most. A page cannot know which of them a name resolves to. */
const SPACES = ["public", "local", "loopback"] as const;
type Space = (typeof SPACES)[number];

const PERMISSIONS = { local: "local-network", loopback: "loopback-network" };
// Chromium 142 to 144 have this one for both.
const JOINT_PERMISSION = "local-network-access";

const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const LOOPBACK_IPV4 = /^(127|0)\./;
const LOCAL_IPV4 = /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./;
const LOCAL_IPV6 = /^\[(f[cd][0-9a-f]{2}|fe[89ab][0-9a-f]):/;

/** Returns a sentence for the error of addresses that could not be reached, or "" if the permission is not the cause. */
export async function localNetworkCause(...addresses: (string | URL)[]): Promise<string> {
  const page = globalThis.location;
  if (!page) return "";
  for (const address of addresses) {
    if (!address) continue;
    const cause = await causeFor(address, page).catch(() => ""); // a malformed address has another cause
    if (cause) return cause;
  }
  return "";
}

async function causeFor(address: string | URL, page: Location): Promise<string> {
  const target = new URL(address, page.href);
  const space = spaceOf(target.hostname);
  if (space === "public" || target.host === page.host) return "";
  const candidates = space ? [space] : (["local", "loopback"] as const);
  const states = await Promise.all(candidates.map(stateOf));
  const morePrivate = SPACES.indexOf(space ?? "local") > SPACES.indexOf(spaceOf(page.hostname) ?? "public");
  const browser = space ? "The browser" : `If ${target.hostname} is on this device or network, the browser`;

  if (states.includes("denied") && isSecureContext) {
    return `${browser} may have blocked it, since this site's local network permission is denied: allow it in the site's settings.`;
  }
  // Outside a secure context it is always denied, whether or not it is needed.
  if (states.includes("denied") && morePrivate && target.hostname !== page.hostname) {
    return `${browser} may have blocked it, since only a page on HTTPS can get the local network permission.`;
  }
  if (states.includes("prompt") && morePrivate && space) {
    return `${browser} may have blocked it, since this site has no local network permission yet: allow it when asked.`;
  }
  return "";
}

/** Returns nothing in a browser that has no such permission. */
async function stateOf(space: keyof typeof PERMISSIONS): Promise<PermissionState | undefined> {
  const query = (name: string): Promise<PermissionStatus> => navigator.permissions.query({ name: name as PermissionName });
  const status = await query(PERMISSIONS[space])
    .catch(() => query(JOINT_PERMISSION))
    .catch(() => undefined);
  return status?.state;
}

/** Returns nothing for a name that could resolve to anything. */
function spaceOf(hostname: string): Space | undefined {
  if (IPV4.test(hostname) && LOOPBACK_IPV4.test(hostname)) return "loopback";
  if (IPV4.test(hostname)) return LOCAL_IPV4.test(hostname) ? "local" : "public";
  if (hostname === "[::1]" || /(^|\.)localhost\.?$/.test(hostname)) return "loopback";
  if (LOCAL_IPV6.test(hostname) || /\.local\.?$/.test(hostname)) return "local";
  return /^\[[23]/.test(hostname) ? "public" : undefined;
}
