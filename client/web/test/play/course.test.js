// Entities, states and pushes in the SDK, against the real server at 100 ms.
import assert from "node:assert/strict";
import { ENTITIES, serveCourse } from "../course.js";
import { testFeats, train } from "../feats.js";
import { PLAYER_TRANSPORTS, players, playTest, seat } from "../harness.js";

playTest("a course at 100 ms", async (t) => {
  const [[page, late], { room, admin }] = await Promise.all([players(t, 2), serveCourse(t)]);
  const { id } = await seat(page, room, { transport: PLAYER_TRANSPORTS[0] });
  await admin("PUT", `players/${id}/link`, { rtt_ms: 100 });
  await page.evaluate(train);
  await page.evaluate((all) => until(() => me.frame?.self.health > 0 && me.frame.entities.length === all), ENTITIES);

  await testFeats(t, page);

  await t.test("a pickup changes the body", async () => {
    const seen = await page.evaluate(async () => {
      const taken = new Promise((resolve) => me.client.on("pickup", resolve));
      await walkTo(-2, 20);
      const { kind, body, entity } = await taken;
      await until(() => me.frame.armour > 0 && !me.client.entity(entity).active);
      const { armour, arms, speedScale, slowLeft, self } = me.frame;
      return [kind, body, armour, arms.weapons, arms.ammo.length, speedScale, slowLeft > 60, self.slowed];
    });
    assert.deepEqual(seen, ["kit", id, 50, [0, 1], 2, 0.5, true, true]);
  });

  await t.test("a shot names the entity that it meets", async () => {
    const { crate, preview, verdict, hit } = await page.evaluate(async () => {
      const crate = me.frame.entities.find(({ kind }) => kind === "crate").id;
      const damaged = new Promise((resolve) => me.client.on("entityHit", resolve));
      me.client.setInput({ slot: 1, yaw: Math.PI });
      await until(() => me.frame.arms.slot === 1 && me.client.preview().entity === crate);
      me.client.setInput({ trigger: true });
      const hit = await damaged;
      me.client.setInput({ trigger: false });
      await until(() => me.all("verdict").length === me.all("shot").length);
      const verdict = me.all("verdict").findLast(({ refused }) => !refused);
      return { crate, preview: me.client.preview(), verdict, hit };
    });
    assert.deepEqual([preview.entity, verdict.entity, verdict.predicted.entity, hit.entity], Array(4).fill(crate));
    assert.deepEqual([hit.kind, hit.attacker, hit.damage, hit.health, hit.weapon], ["crate", id, 10, 99990, 1]);
  });

  await t.test("a late joiner sees every entity as it is", async () => {
    await seat(late, room, { spectator: true });
    const added = await late.evaluate(async (all) => {
      await until(() => me.frame?.entities.length === all);
      return me.addedEntities;
    }, ENTITIES);
    assert.equal(added, ENTITIES);

    // As text, since a browser's driver is slow to copy so many objects.
    const atRest = () => JSON.stringify(me.frame.entities.filter(({ kind }) => kind !== "door").sort((a, b) => a.id - b.id));
    const [first, second] = await Promise.all([page, late].map(async (each) => JSON.parse(await each.evaluate(atRest))));
    assert.deepEqual(second, first);
    const named = (kind) => second.find((entity) => entity.kind === kind);
    assert.equal(named("kit").active, false);
    assert.ok(named("crate").health < 100000);
    assert.deepEqual([named("flag").team, named("flag").position], [2, { x: -10, y: 10, z: 0 }]);
    assert.deepEqual(named("flag").fields, { state: "dropped", lit: false, heat: 0.5, holder: null });
    assert.ok(await late.evaluate(() => me.frame.entities.find(({ kind }) => kind === "door").position.x > 3));
  });

  await t.test("each sees the player's fields that are meant for it, and its effects", async () => {
    const fieldsOf = (id) =>
      until(() => "captures" in me.client.players.get(id).fields).then(() => me.client.players.get(id).fields);
    assert.deepEqual(await page.evaluate(fieldsOf, id), { captures: 0, code: 3 });
    assert.deepEqual(await late.evaluate(fieldsOf, id), { captures: 0 });
    await page.evaluate(() => {
      me.act = ({ states }) => me.client.setInput({ buttons: { dash: states.dash.cooldown === 0 } });
    });
    const seen = await late.evaluate((id) => until(() => me.sees(id)?.states.length > 0 && me.sees(id)), id);
    assert.deepEqual([seen.states, seen.slowed, seen.stunned], [["dash"], true, false]);
  });

  await t.test("entities at rest stay the same objects", async () => {
    const rebuilt = await late.evaluate(async () => {
      const { entities, viewTime } = me.frame;
      const before = new Set(entities);
      await until(() => me.frame.viewTime > viewTime + 0.2);
      return me.frame.entities.filter((entity) => !before.has(entity) && entity.kind !== "door").length;
    });
    assert.equal(rebuilt, 0);
  });

  await t.test("the level has its markup, and an entity its shape", async () => {
    const seen = await late.evaluate(() => {
      const { surfaces, volumes, markers, parts } = me.client.level();
      const entity = (name) => me.frame.entities.find(({ kind }) => kind === name);
      const extent = (numbers, axis) => {
        const values = numbers.filter((_, i) => i % 3 === axis);
        return Math.max(...values) - Math.min(...values);
      };
      const sizeOf = (name) => [0, 1, 2].map((axis) => extent(me.client.shape(entity(name)), axis));
      return {
        surfaces: surfaces.map(({ name, blocks, triangles }) => [name, blocks.sight, triangles.length / 9]),
        volumes: volumes.map(({ name, launch, climb }) => [name, launch?.z ?? null, climb]),
        flag: markers.find(({ name }) => name === "flag").properties.state,
        door: parts[entity("door").part].name,
        sizes: [sizeOf("door"), sizeOf("flag")],
      };
    });
    assert.deepEqual(seen, {
      surfaces: [
        ["", true, 24],
        ["glass", false, 12],
      ],
      volumes: [
        ["pad", 8, 0],
        ["ladder", null, 3],
      ],
      flag: "dropped",
      door: "door",
      sizes: [
        [0.5, 4, 3],
        [1, 1, 2],
      ],
    });
  });
});
