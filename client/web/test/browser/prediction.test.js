// A dash, a rocket jump, a pad, a ladder and a moving door, predicted in Chromium at 100 ms.
import { ENTITIES, serveCourse } from "../course.js";
import { testFeats, train } from "../feats.js";
import { browserTest, equip, host, LONG, launch, seat, visit } from "../harness.js";

// With LONG, play/course.test.js is in Chromium too, and has WebTransport.
const transport = LONG ? "websocket" : "webtransport";

browserTest(`prediction in Chromium over ${transport}`, async (t) => {
  const [browser, origin, { room, admin }] = await Promise.all([launch(t), host(t), serveCourse(t)]);
  const page = await equip(await visit(t, browser, origin));
  const { id } = await seat(page, room, { transport });
  await admin("PUT", `players/${id}/link`, { rtt_ms: 100 });
  await page.evaluate(train);
  // Inputs are late until the client has adapted to the longer round trip, which is no fault of prediction.
  const settled = (all) => until(() => me.frame?.entities.length === all && me.client.stats().rtt.recent >= 0.1 && me.calm);
  await page.evaluate(settled, ENTITIES);
  await testFeats(t, page);
});
