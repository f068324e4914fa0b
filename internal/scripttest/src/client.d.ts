// What a client knows has the SDK's types.
export type * from "../../../client/web/src/generated/types.js";
