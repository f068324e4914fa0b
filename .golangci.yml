version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions: # the room also gives these errors to Hooks.Misplaced, and the server logs them
        - (*github.com/hindsight/hindsight/server/room.Room).Spawn
        - (*github.com/hindsight/hindsight/server/room.Room).SpawnAs
        - (*github.com/hindsight/hindsight/server/room.Room).Teleport
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: a room, a client core and all that they import take time as an argument
        - pattern: ^math\.(Sin|Cos|Sincos|Tan|Asin|Acos|Atan|Atan2|Exp|Exp2|Log|Log2|Log10|Pow|Hypot|Cbrt|FMA)$
          msg: this gives different bits on different platforms; see package geom
    lll:
      line-length: 140
  exclusions:
    rules:
      - linters: [lll]
        path: _test\.go$
      - linters: [forbidigo]
        path-except: ^(sim|history|weapons|transport/(message|legacy|wire|jsonwire)|client/core|server/(room|modes|verdict|refusal|internal/(match|inputs|seats|claims|native|legacy)))/
      - linters: [forbidigo]
        path: _test\.go$|^sim/level/importer/

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
