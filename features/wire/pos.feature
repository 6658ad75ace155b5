@codec
Feature: Poses
  A POS is the message of kind 2. It says where a player stands and which animations are playing, so that other games
  could draw that player. The game has its codec but sends none, and drops any that arrives. So no rule here is
  required.

  Bytes are written in hex, and "00*16" is the byte 00 sixteen times. They start after the kind. Numbers are
  little-endian, and a float has the 32 bits of IEEE 754.

  @pos.layout @observed
  Rule: A POS holds a counter, a clock, flags, an area, a position, a facing and the animation slots
    The clock is the sender's, in milliseconds. The flag 1 means adult, and the flag 2 in the world. The yaw is in
    radians, with 0 towards +z.

    Example: A POS, field by field
      Given these bytes:
        | offset | bytes       | field               | value               |
        | 0      | 02          | version             |                     |
        | 1      | 02 01 00 00 | counter             | 258                 |
        | 5      | 84 61 01 00 | clock               | 90500               |
        | 9      | 02          | flags               | child, in the world |
        | 10     | 04          | area length         | 4                   |
        | 11     | 4c 61 6b 65 | area                | "Lake"              |
        | 15     | 00 40 a0 c3 | x                   | -320.5              |
        | 19     | 00 00 80 41 | y                   | 16                  |
        | 23     | 00 02 80 45 | z                   | 4096.25             |
        | 27     | 00 00 40 bf | yaw                 | -0.75               |
        | 31     | 01          | slots               | 1                   |
        | 32     | 04          | slot 1: name length | 4                   |
        | 33     | 53 77 69 6d | slot 1: name        | "Swim"              |
        | 37     | 00 00 f0 40 | slot 1: frame       | 7.5                 |
      When they are read as a POS
      Then each field has the value beside it
      And writing the fields back gives the same bytes

  @pos.version @observed
  Rule: A POS of another version than 2 is rejected
    Its fields may be laid out differently.

    Scenario Outline: A POS of version <version>
      Given the bytes "0<version> 00*27"
      When they are read as a POS
      Then the input is rejected: wrong version

      Examples: The versions on either side
        | version |
        | 1       |
        | 3       |

  @pos.exact-size @observed
  Rule: A POS ends exactly with its last slot
    Unlike the relay's payloads, it has no room for trailing bytes.

    Example: The smallest POS has 28 bytes
      Given the bytes "02 00*27"
      When they are read as a POS
      Then the input is accepted
      But without its last byte the input is rejected: too short
      And one more byte at the end is rejected: too long

  @pos.names @observed
  Rule: The name of an area or an animation has at most 47 bytes, all of them printable ASCII
    Unlike a player's name, a bad one is not cleaned: it rejects the whole message.

    Scenario Outline: A POS with <what>
      Given the bytes "02 00*9 <area> 00*16 01 <animation> 00*4"
      When they are read as a POS
      Then the input is <outcome>

      Examples: Around the limit of the length
        | what                     | area     | animation | outcome                 |
        | names of 47 bytes        | 2f 6d*47 | 2f 6d*47  | accepted                |
        | an area of 48 bytes      | 30 6d*48 | 01 6d     | rejected: name too long |
        | an animation of 48 bytes | 01 6d    | 30 6d*48  | rejected: name too long |

      Examples: Around the printable bytes, 20 to 7e
        | what                        | area     | animation | outcome                    |
        | the bytes 20 and 7e         | 02 20 7e | 02 20 7e  | accepted                   |
        | the byte 1f in the area     | 02 6d 1f | 01 6d     | rejected: unprintable name |
        | the byte 7f in an animation | 01 6d    | 02 7f 6d  | rejected: unprintable name |

  @pos.slots @observed
  Rule: A POS has at most four animation slots
    With the longest names that makes 283 bytes.

    Scenario Outline: A POS of <count> slots
      Given the bytes "02 00*26 0<count> 016d00000000*<count>"
      When they are read as a POS
      Then the input is <outcome>

      Examples: Around the limit
        | count | outcome                    |
        | 4     | accepted                   |
        | 5     | rejected: too many entries |

  @pos.finite @observed
  Rule: Every float in a POS is finite
    An infinity, or a value that is not a number, would spread through whatever is computed from it.

    Scenario Outline: A POS whose <what>
      Given the bytes "02 00*10 <x, y and z> <yaw> 01 00 <frame>"
      When they are read as a POS
      Then the input is <outcome>

      Examples: Minus zero, the smallest float and the largest ones
        | what               | x, y and z                 | yaw      | frame    | outcome  |
        | floats are extreme | 00000080 01000000 ffff7fff | ffff7f7f | ffff7f7f | accepted |

      Examples: Beyond them
        | what                    | x, y and z    | yaw      | frame    | outcome              |
        | z is infinite           | 00*8 0000807f | 00*4     | 00*4     | rejected: not finite |
        | yaw is not a number     | 00*12         | 0000c07f | 00*4     | rejected: not finite |
        | frame is minus infinity | 00*12         | 00*4     | 000080ff | rejected: not finite |

  @pos.freshness @observed
  Rule: A pose is taken only if its counter is above that of the member's last one
    A pose that was overtaken or sent again would make the player jump back.

    Scenario Outline: Pose <counter> arrives after pose 10
      Given a member's pose with the counter 10 was taken
      When 50 ms later a pose with the counter <counter> arrives
      Then that pose is <fate>

      Examples: Around the last counter
        | counter | fate    |
        | 9       | dropped |
        | 10      | dropped |
        | 11      | taken   |

    Example: The pose counter does not wrap
      Given a member's pose with the counter 4294967295 was taken
      When the POS "02 00000000 00*23" arrives
      Then that pose is dropped

  @pos.fresh-start @observed
  Rule: The count starts afresh with a first pose, with another session, and 3000 ms after the last pose taken
    Such a pose is "taken anew": whatever its counter, and in place of that member's earlier poses. So one forged far
    ahead freezes a player for three seconds only.

    Example: A member's first pose
      When the POS "02 00000000 00*23" arrives
      Then that pose is taken anew

    Example: A pose of the next player with that number
      Given a member's pose with the counter 900 was taken
      When that member's number passes to another session
      And 50 ms later a pose with the counter 1 arrives
      Then that pose is taken anew

    Example: Dropped poses do not prolong the 3000 ms
      Given a member's pose with the counter 4000000 was taken
      When 2999 ms later a pose with the counter 11 arrives
      Then that pose is dropped
      When 1 ms later a pose with the counter 12 arrives
      Then that pose is taken anew
