@codec
Feature: Sums and the schema
  A game can hold some 12,000 flags, far too many to send again and again. It sorts its entries into 64 sections and
  sends one sum for each. Where two games' sums differ, they send each other that section. So every client must arrive
  at exactly the same sums, and at the same schema for the same table.

  Hashes, sums and schemas are numbers in hex, most significant digit first. The arithmetic has 64 bits and wraps. The
  figures are answers of upstream's C code, unless an example says that they were computed.

  @sum.mix @needed
  Rule: Mixing a number is one step of SplitMix64, with its addition
    Add 9e3779b97f4a7c15. Xor with itself shifted right by 30, and multiply by bf58476d1ce4e5b9. Do the same with 27 and
    94d049bb133111eb. Last, xor with itself shifted right by 31.

    Scenario Outline: Mixing <number>
      When the number <number> is mixed
      Then that gives <mixed>

      Examples: Even 0 changes
        | number           | mixed            |
        | 0000000000000000 | e220a8397b1dcdaf |
        | 0000000000000001 | 910a2dec89025cc1 |
        | 0100000000000000 | c9ed992411bbb661 |
        | 8000000000000000 | 481ec0a212a9f3db |
        | ffffffffffffffff | e4d971771b652c20 |
        | 0123456789abcdef | 157a3807a48faa9d |

  @sum.flag @needed
  Rule: A flag's hash picks its section, and its hash and value give what it adds
    Its place is mix(2^56 xor hash xor mix(0)), and its section is the place modulo 64. It adds the low 32 bits of
    mix(place xor value), or nothing at the value 0. The category plays no part.

    Scenario Outline: The <category> flag <hash> at <value>
      When these flags are summed:
        | category   | hash   | value   |
        | <category> | <hash> | <value> |
      Then section <section> has the sum <sum>, and the others 0

      Examples: One hash stays in one section
        | category | hash     | value | section | sum      |
        | progress | 00000001 | 0     | 8       | 00000000 |
        | progress | 00000001 | 1     | 8       | 1eaf0c00 |
        | items    | 00000001 | 1     | 8       | 1eaf0c00 |
        | items    | 00000001 | 2     | 8       | d9dda418 |
        | items    | 00000001 | 999   | 8       | b2a2d3fd |

      Examples: Other hashes
        | category | hash     | value | section | sum      |
        | progress | 00000000 | 1     | 47      | 0565836b |
        | progress | 80000000 | 1     | 38      | 1b262820 |
        | progress | ffffffff | 1     | 37      | 5632e387 |
        | progress | 52f7b718 | 1     | 37      | 7fcdac3f |

  @sum.record @needed
  Rule: A record's hash and key pick its section, and its sequence and signature give what it adds
    Its place is mix(5 * 2^56 xor hash xor mix(key id)), and its section is the place modulo 64. With G for the first 8
    bytes of its signature as a little-endian number, it adds the low 32 bits of mix(place xor G xor sequence), with the
    lowest bit set. So even a record of zeros shows in the sums.

    Example: A record of zeros
      Given these bytes:
        | offset | bytes                                                            | field        | value    |
        | 0      | 05                                                               | type         | record   |
        | 1      | 04                                                               | category     | keys     |
        | 2      | 7e 1d 51 08                                                      | hash         | 08511d7e |
        | 6      | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | key          | as it is |
        | 38     | 00 00 00 00                                                      | pools' epoch | 0        |
        | 42     | 01 00 00 00                                                      | sequence     | 1        |
        | 46     | 00 00 00 80                                                      | base         | 0        |
        | 50     | 00 00 00 00                                                      | gains        | 0        |
        | 54     | 00 00 00 00                                                      | spends       | 0        |
        | 58     | 977e367d2e27111c2e4c506a96f3f44258b5949420ce99d18017c71e453ace45 | signature: R | as it is |
        | 90     | 02abf028b4c8d129caee4fb7138c6822aa3699807e8fa11c6fb1a1e3a8603909 | signature: s | as it is |
      When that record is summed
      Then section 63 has the sum f5536f27, and the others 0

    Example: That key's next record stays in the section
      Given these bytes:
        | offset | bytes                                                            | field        | value    |
        | 0      | 05                                                               | type         | record   |
        | 1      | 04                                                               | category     | keys     |
        | 2      | 7e 1d 51 08                                                      | hash         | 08511d7e |
        | 6      | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | key          | as it is |
        | 38     | 00 00 00 00                                                      | pools' epoch | 0        |
        | 42     | 02 00 00 00                                                      | sequence     | 2        |
        | 46     | 03 00 00 80                                                      | base         | 3        |
        | 50     | 01 00 00 00                                                      | gains        | 1        |
        | 54     | 00 00 00 00                                                      | spends       | 0        |
        | 58     | abb143ba8052893e06ae5ae4387e1d65b3b3080c3100caf8dd2ff97c55500c5b | signature: R | as it is |
        | 90     | 567ae629bcde9b6147394326531c81816703103b1399a857e9fff2bd892c6a03 | signature: s | as it is |
      When that record is summed
      Then section 63 has the sum a193ed77, and the others 0

    Example: Another key's record of the same pool has its own section
      Given these bytes:
        | offset | bytes                                                            | field        | value    |
        | 0      | 05                                                               | type         | record   |
        | 1      | 04                                                               | category     | keys     |
        | 2      | 7e 1d 51 08                                                      | hash         | 08511d7e |
        | 6      | dea186077c2b4661dc695b85296a83c0b9848ee243aa3677cf913528a5caff88 | key          | as it is |
        | 38     | 00 00 00 00                                                      | pools' epoch | 0        |
        | 42     | 01 00 00 00                                                      | sequence     | 1        |
        | 46     | ff ff ff 7f                                                      | base         | -1       |
        | 50     | 00 00 00 00                                                      | gains        | 0        |
        | 54     | 00 00 00 00                                                      | spends       | 0        |
        | 58     | 6020dd4350841a2c3230d95cfe7a39b8b46720132447d6d87b93eb373f2e64a8 | signature: R | as it is |
        | 90     | 741c82645cb4f494ce3e1dfdf0a8d889fc52501bcad66d4b43697626b2b02107 | signature: s | as it is |
      When that record is summed
      Then section 51 has the sum 87e57fdf, and the others 0

  @sum.section @needed
  Rule: A section's sum is what its entries add, modulo 2^32
    The order in which a game learned them makes no difference. An empty section has the sum 0.

    Example: Two flags of one section, which add 5632e387 and 7fcdac3f
      When these flags are summed:
        | category | hash     | value |
        | progress | ffffffff | 1     |
        | progress | 52f7b718 | 1     |
      Then section 37 has the sum d6008fc6, and the others 0

    Example: A computed sum that wraps: d8ac878a and d17f8272
      When these flags are summed:
        | category | hash     | value |
        | progress | 000000f2 | 1     |
        | progress | 00000182 | 1     |
      Then section 8 has the sum aa2c09fc, and the others 0

  @sum.schema @needed
  Rule: The schema is a 64-bit FNV-1a of the game's version and its whole table, folded to 32 bits
    Games that class a flag differently would refuse each other's values, so they must not merge at all. The hash runs
    over "nx2navi-coop-sync/2", the version as one byte, and the rows by rising hash. A row is its hash (4 bytes), its
    category, 1 for a count or else 0, two zeros and its highest value (8 bytes). The schema is the two halves xored.

    Example: The schema that the C code sent for a table of 214 rows
      When the schema is worked out for game version 111 and this table:
        | hash                 | category | type   | highest |
        | 10000001 to 100000c8 | progress | on/off | 1       |
        | 20000001             | items    | on/off | 1       |
        | 20000002 to 20000003 | items    | count  | 999     |
        | 20000010 to 20000011 | items    | count  | 999     |
        | 12d63a97             | items    | count  | 999     |
        | 01c20002             | songs    | on/off | 1       |
        | b492ac33             | songs    | on/off | 1       |
        | 692d57cb             | quest    | count  | 999     |
        | 5ce254a6             | quest    | count  | 999     |
        | 40000001 to 40000002 | keys     | count  | 15      |
        | a77921d7             | rupees   | count  | 999     |
        | db1bcd4f             | ammo     | count  | 999     |
      Then that gives 353aa46d

    Scenario Outline: The computed schema of one row <how>
      When the schema is worked out for game version <version> and this table:
        | hash     | category   | type   | highest   |
        | 12d63a97 | <category> | <type> | <highest> |
      Then that gives <schema>

      Examples: Everything counts
        | how                   | version | category | type   | highest | schema   |
        | as it is              | 111     | items    | count  | 999     | 9598fa5a |
        | in another version    | 110     | items    | count  | 999     | b3c76165 |
        | with another category | 111     | quest    | count  | 999     | a04be641 |
        | with another type     | 111     | items    | on/off | 999     | 61d584ba |
        | with another limit    | 111     | items    | count  | 99      | 298c000d |
