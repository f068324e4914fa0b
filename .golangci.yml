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
      exclude-functions: # the room also gives these errors to Hooks.Failed, and the server logs them
        - (*github.com/hindsight/hindsight/server/room.Room).Spawn
        - (*github.com/hindsight/hindsight/server/room.Room).SpawnAs
        - (*github.com/hindsight/hindsight/server/room.Room).Teleport
        - (*github.com/hindsight/hindsight/server/room.Room).Blast
        - (*github.com/hindsight/hindsight/server/room.Room).Create
        - (*github.com/hindsight/hindsight/server/room.Room).RemoveEntity
        - (*github.com/hindsight/hindsight/server/room.Room).RestoreEntities
        - (*github.com/hindsight/hindsight/server/room.Room).Place
        - (*github.com/hindsight/hindsight/server/room.Room).MoveTo
        - (*github.com/hindsight/hindsight/server/room.Room).Turn
        - (*github.com/hindsight/hindsight/server/room.Room).Attach
        - (*github.com/hindsight/hindsight/server/room.Room).AttachAt
        - (*github.com/hindsight/hindsight/server/room.Room).AttachToEntity
        - (*github.com/hindsight/hindsight/server/room.Room).Detach
        - (*github.com/hindsight/hindsight/server/room.Room).SetEntityTeam
        - (*github.com/hindsight/hindsight/server/room.Room).SetOwner
        - (*github.com/hindsight/hindsight/server/room.Room).SetActive
        - (*github.com/hindsight/hindsight/server/room.Room).DamageEntity
        - (*github.com/hindsight/hindsight/server/room.Room).SetEntityHealth
        - (*github.com/hindsight/hindsight/server/room.Room).OpenDoor
        - (*github.com/hindsight/hindsight/server/room.Room).CloseDoor
        - (*github.com/hindsight/hindsight/server/room.Room).LockDoor
        - (*github.com/hindsight/hindsight/server/room.Room).SetField
        - (*github.com/hindsight/hindsight/server/room.Room).SetPlayerField
        - (*github.com/hindsight/hindsight/server/room.Room).Push
        - (*github.com/hindsight/hindsight/server/room.Room).ScaleSpeed
        - (*github.com/hindsight/hindsight/server/room.Room).Stun
        - (*github.com/hindsight/hindsight/server/room.Room).StartState
        - (*github.com/hindsight/hindsight/server/room.Room).EndState
        - (*github.com/hindsight/hindsight/server/room.Room).Give
        - (*github.com/hindsight/hindsight/server/room.Room).Take
        - (*github.com/hindsight/hindsight/server/room.Room).SetAmmo
        - (*github.com/hindsight/hindsight/server/room.Room).AddAmmo
        - (*github.com/hindsight/hindsight/server/room.Room).SetArmour
        - (*github.com/hindsight/hindsight/server/room.Room).Overheal
        - (*github.com/hindsight/hindsight/server/room.Room).Grant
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
        path-except: ^(sim|history|weapons|transport/(message|legacy|wire|jsonwire)|client/core|server/(room|entity|modes|verdict|refusal|internal/(match|inputs|seats|claims|native|legacy|sight|killcam|archive)))/
      - linters: [forbidigo]
        path: _test\.go$|^sim/level/importer/

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
