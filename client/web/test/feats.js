// What a client must predict on the course of course.js.
import assert from "node:assert/strict";

/** Runs in the page: gives it `steerTo`, `walkTo` and `perform`. */
export function train() {
  const stop = () => {
    me.act = () => {};
    me.client.setInput({ forward: 0, trigger: false, buttons: 0, yaw: 0, pitch: 0 });
  };

  const gapTo = (x, y) => Math.hypot(x - me.frame.self.position.x, y - me.frame.self.position.y);

  window.steerTo = (x, y) => {
    const { position } = me.frame.self;
    me.client.setInput({ yaw: Math.atan2(y - position.y, x - position.x), forward: Math.min(gapTo(x, y), 1) });
  };

  window.walkTo = async (x, y) => {
    me.act = () => steerTo(x, y);
    await until(() => gapTo(x, y) < 0.4);
    stop();
  };

  /**
   * Acts in each frame, until 15 frames that show the feat were drawn in a calm that lasted until the server had
   * answered them. It returns the corrections that no missed input or long frame explains.
   */
  window.perform = async (act, shows) => {
    const ANSWERED_MS = 400;
    const result = { unexplained: 0, corrections: 0, answered: 0 };
    let before = me.client.stats();
    let waiting = [];
    me.act = (frame) => {
      const now = performance.now();
      const stats = me.client.stats();
      const corrections = stats.correction.count - before.correction.count;
      const calm = me.calm && stats.missed === before.missed;
      before = stats;
      result.corrections += corrections;
      if (calm) result.unexplained += corrections;
      else waiting = [];
      if (calm && shows(frame)) waiting.push(now);
      result.answered += waiting.filter((at) => now - at > ANSWERED_MS).length;
      waiting = waiting.filter((at) => now - at <= ANSWERED_MS);
      act(frame);
    };
    await until(() => result.answered >= 15);
    stop();
    return { ...result, rtt: before.rtt.recent };
  };
}

/** Each runs in the page. */
const FEATS = {
  "a dash": () =>
    perform(
      ({ self, states }) => {
        const ready = states.dash.cooldown === 0;
        me.client.setInput({ yaw: self.position.x > 0 ? Math.PI : 0, buttons: { dash: ready } });
      },
      ({ self, states, velocity }) => states.dash.left > 0 && self.states.includes("dash") && Math.abs(velocity.x) > 8,
    ),

  "a rocket jump": () =>
    perform(
      ({ self }) => me.client.setInput({ pitch: -Math.PI / 2, trigger: self.grounded }),
      ({ velocity }) => velocity.z > 3,
    ),

  "a pad": () =>
    perform(
      () => steerTo(0, 4),
      ({ self, velocity }) => self.position.y > 2.5 && velocity.z > 4,
    ),

  "a ladder": async () => {
    await walkTo(0, 8);
    return perform(
      ({ self: { position } }) => {
        steerTo(3, 8); // it may still be flying from the pad, and land beside the ladder
        if (position.z < 1) me.client.setInput({ pitch: 0 });
        if (position.z > 6) me.client.setInput({ pitch: -1 });
      },
      ({ self, velocity }) => self.position.z > 2 && Math.abs(velocity.z - 3) < 0.1,
    );
  },

  // The door slides away at half a metre a second, and the body runs into it all the way.
  "a door that is already moving": async () => {
    await walkTo(-1, 8);
    await walkTo(-1, 16);
    const movingDoor = ({ entityChanges }) => entityChanges.changed.find(({ kind }) => kind === "door");
    await until(() => movingDoor(me.frame));
    return perform(
      () => me.client.setInput({ forward: 1 }),
      (frame) => {
        const door = movingDoor(frame);
        return door && Math.abs(door.position.x + door.box.min.x - frame.self.position.x) < 0.5;
      },
    );
  },
};

/** Does each feat as a subtest. The page has run `train`, and is at the spawn with a round trip of 100 ms. */
export async function testFeats(t, page) {
  for (const [name, feat] of Object.entries(FEATS)) {
    await t.test(`${name} causes no correction`, async (t) => {
      const result = await page.evaluate(feat);
      t.diagnostic(JSON.stringify(result));
      assert.ok(result.rtt >= 0.1);
      assert.equal(result.unexplained, 0);
    });
  }
}
