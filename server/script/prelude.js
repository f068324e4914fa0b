// Runs before each script. It returns helpers for the Go side.
// biome-ignore lint/suspicious/noUnusedExpressions: it is the value of the program
(host) => {
  const MAX_DEPTH = 1000;
  const MAX_ITEMS = 2_000_000; // of an array
  const MAX_LENGTH = 10_000_000; // of a string or a typed array
  const { apply, construct } = Reflect;
  const { isArray } = Array;

  function define(object, methods) {
    for (const name of Object.keys(methods)) {
      Object.defineProperty(object, name, { value: methods[name], writable: true, configurable: true });
    }
  }

  // The interpreter counts the calls of scripts, but not those among its own functions, where endless recursion
  // would end the process. So each function that can recurse is entered through one of a script's.
  function counted(object, ...names) {
    for (const name of names) {
      const native = object[name];
      define(object, {
        [name](argument) {
          return native.call(this, argument);
        },
      });
    }
  }
  counted(Array.prototype, "join", "toString", "toLocaleString");
  counted(Object.prototype, "toLocaleString");
  counted(Error.prototype, "toString");
  counted(RegExp.prototype, "toString");

  define(Function.prototype, {
    apply(receiver, args) {
      checkLength(args?.length, MAX_ITEMS);
      return apply(this, receiver, args ?? []);
    },
  });
  define(Reflect, { apply: (target, receiver, args) => apply(target, receiver, args) });

  // One call of a native function cannot be interrupted, so none may make something that would use up the memory.
  function checkLength(length, most) {
    if (length > most) throw new RangeError(`a length of ${length} is over a script's limit of ${most}`);
  }
  function bounded(object, name, check) {
    const native = object[name];
    define(object, {
      [name](...args) {
        check(this, args[0]);
        return apply(native, this, args);
      },
    });
  }
  function boundedConstructor(Native, check) {
    function standIn(...args) {
      check(args);
      if (new.target === undefined) return apply(Native, undefined, args);
      return construct(Native, args, new.target === standIn ? Native : new.target);
    }
    Object.setPrototypeOf(standIn, Native);
    Object.defineProperties(standIn, {
      name: { value: Native.name },
      prototype: { value: Native.prototype },
      [Symbol.species]: { get: host.species(standIn, Native) },
    });
    define(Native.prototype, { constructor: standIn });
    define(globalThis, { [Native.name]: standIn });
    return standIn;
  }
  function boundedBuffer(Native) {
    return boundedConstructor(Native, ([from]) => {
      const length = typeof from === "object" ? from?.length : from;
      checkLength(length, MAX_LENGTH);
      host.takeBytes(length * (Native.BYTES_PER_ELEMENT ?? 1));
    });
  }
  bounded(String.prototype, "repeat", (text, count) => checkLength(`${text}`.length * count, MAX_LENGTH));
  bounded(String.prototype, "padStart", (_text, length) => checkLength(length, MAX_LENGTH));
  bounded(String.prototype, "padEnd", (_text, length) => checkLength(length, MAX_LENGTH));
  bounded(Array.prototype, "fill", (array) => checkLength(array.length, MAX_ITEMS));
  bounded(Array, "from", (_class, items) => checkLength(items?.length, MAX_ITEMS));
  boundedConstructor(Array, (args) => checkLength(args.length === 1 && typeof args[0] === "number" ? args[0] : 0, MAX_ITEMS));
  boundedBuffer(ArrayBuffer);
  // Few scripts use typed arrays, so each is set up when it is first named.
  for (const name of Object.getOwnPropertyNames(globalThis).filter((each) => /\d\w*Array$/.test(each))) {
    const Native = globalThis[name];
    Object.defineProperty(globalThis, name, {
      get: () => boundedBuffer(Native),
      set: (value) => define(globalThis, { [name]: value }),
    });
  }

  // A proxy can be its own target's prototype.
  const NativeProxy = Proxy;
  const traps = {
    get:
      (handler, name) =>
      (...args) =>
        apply(handler[name] ?? Reflect[name], handler, args),
  };
  const countedProxy = function countedProxy(target, handler) {
    return new NativeProxy(target, new NativeProxy(handler, traps));
  };
  define(countedProxy, { revocable: (target, handler) => NativeProxy.revocable(target, new NativeProxy(handler, traps)) });
  define(globalThis, { Proxy: countedProxy });

  function flatten(into, array, depth) {
    apply(Array.prototype.forEach, array, [
      (item) => (depth >= 1 && isArray(item) ? flatten(into, item, depth - 1) : into.push(item)),
    ]);
    return into;
  }
  define(Array.prototype, {
    flat(depth = 1) {
      return flatten([], this, depth);
    },
  });

  const nativeParse = JSON.parse;
  const nativeStringify = JSON.stringify;
  const tooDeep = () => new RangeError(`JSON is nested over ${MAX_DEPTH} deep`);
  define(JSON, {
    parse(text, reviver) {
      const source = `${text}`;
      if (host.nesting(source) > MAX_DEPTH) throw tooDeep();
      return nativeParse(source, reviver);
    },
    stringify(root, replacer, space) {
      const holders = [];
      function visit(key, found) {
        let value = typeof replacer === "function" ? apply(replacer, this, [key, found]) : found;
        if (typeof value !== "object" || value === null) return value;
        while (holders.length > 0 && holders[holders.length - 1] !== this) holders.pop();
        if (holders.length >= MAX_DEPTH) throw tooDeep();
        if (isArray(replacer) && !isArray(value)) value = Object.fromEntries(replacer.map((name) => [name, found[name]]));
        holders.push(value);
        return value;
      }
      return nativeStringify(root, visit, space);
    },
  });

  function show(value, depth) {
    if (typeof value === "string" && value.length > MAX_LENGTH) return `[a string of ${value.length} characters]`;
    if (typeof value === "string") return depth === 0 ? value : nativeStringify(value);
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) return String(value);
    if (value instanceof Date) return value.toJSON();
    if (depth > 3) return "...";
    const list = (items, each) =>
      items
        .slice(0, 100)
        .map(each)
        .concat(items.length > 100 ? ["..."] : [])
        .join(", ");
    const inner = (item) => show(item, depth + 1);
    if (isArray(value)) return `[${list(value, inner)}]`;
    if (value instanceof Set) return `Set {${list([...value], inner)}}`;
    if (value instanceof Map) return `Map {${list([...value], ([key, item]) => `${inner(key)} => ${inner(item)}`)}}`;
    return `{${list(Object.keys(value), (key) => `${key}: ${inner(value[key])}`)}}`;
  }
  const format = (...values) => values.map((value) => show(value, 0)).join(" ");
  const log = (...values) => host.log(format(...values));

  function clone(value, seen) {
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Date) return new Date(value);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.slice();
    if (seen.has(value)) return seen.get(value);
    const kind = [Array, Map, Set].find((each) => value instanceof each) ?? Object;
    const copy = new kind();
    seen.set(value, copy);
    if (kind === Map) for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    else if (kind === Set) for (const item of value) copy.add(clone(item, seen));
    else for (const key of Object.keys(value)) copy[key] = clone(value[key], seen);
    return copy;
  }

  define(globalThis, {
    console: { log, debug: log, info: log, warn: log, error: log },
    performance: { now: () => Date.now() },
    queueMicrotask(callback) {
      Promise.resolve().then(callback);
    },
    structuredClone: (value) => clone(value, new Map()),
  });

  return {
    Error,
    format,
    frozen: (value) => nativeParse(nativeStringify(value), (_key, item) => Object.freeze(item)),
    subclass: (Base, name) =>
      ({
        [name]: class extends Base {},
      })[name],
    Rules: class Rules {},
    rethrow(reason) {
      throw reason;
    },
  };
};
