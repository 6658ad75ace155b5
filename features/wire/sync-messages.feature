@codec
Feature: The sync messages
  Games share progress with two kinds of message. A DIGEST says who its sender is, carries the room's rules as a charter,
  and sums up what the sender holds. A SECTION carries the progress itself, as entries: flags, and records of pools.
  These rules give their bytes, and the four strings that get signed. What a game does with them is in the sync features.

  Bytes are written in hex, and "00*16" is the byte 00 sixteen times. Offsets count from the byte after the kind. Numbers
  are little-endian. The value "as it is" means that the bytes are not a number, and keep their order. Keys, signatures
  and signed strings are those of upstream's C code, but for the record with five different numbers. The runs of aa, bb
  and cc stand in for keys and signatures that nothing checks.

  Background:
    Given the room's secret is "BCDFGH-JKMNPR-STVWXY"

  @layout.digest @needed
  Rule: A DIGEST is version 4, the schema, the sender's identity, the charter if there is one, and 64 sums
    The identity is a key, the session that it held before, a name and a signature. The sums are not signed.

    Example: A DIGEST without a charter, field by field
      Given these bytes:
        | offset | bytes                                                            | field          | value              |
        | 0      | 04                                                               | version        |                    |
        | 1      | 4d 3c 2b 1a                                                      | schema         | 1a2b3c4d           |
        | 5      | dea186077c2b4661dc695b85296a83c0b9848ee243aa3677cf913528a5caff88 | key            | as it is           |
        | 37     | 00 00 00 00 00 00 00 00                                          | session before | 0x0000000000000000 |
        | 45     | 06                                                               | name length    | 6                  |
        | 46     | 54 6f 6d c3 a1 73                                                | name           | "Tomás"            |
        | 52     | 8270da5ed20cc3e3bc62621c3d097569e9a354208f31575e7cf6707d35ea6e2b | signature: R   | as it is           |
        | 84     | bd825a0e5f98da60965819adc9a2fda2e00c7d37f381cabb2b4b4b40b713cf07 | signature: s   | as it is           |
        | 116    | 00                                                               | has a charter  | no                 |
        | 117    | 40                                                               | number of sums |                    |
        | 118    | 00*256                                                           | sums 0 to 63   |                    |
      When they are read as a DIGEST
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: A DIGEST with a charter and three sums
      Given these bytes:
        | offset | bytes                                                            | field                     | value              |
        | 0      | 04                                                               | version                   |                    |
        | 1      | 4d 3c 2b 1a                                                      | schema                    | 1a2b3c4d           |
        | 5      | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | key                       | as it is           |
        | 37     | 00 00 00 00 00 00 00 00                                          | session before            | 0x0000000000000000 |
        | 45     | 04                                                               | name length               | 4                  |
        | 46     | 4d 69 72 61                                                      | name                      | "Mira"             |
        | 50     | 0d050980fef8ac7c40cc91dbaae70d3d5c759d66b56ce986d0c7521434b63839 | signature: R              | as it is           |
        | 82     | 1668ec741972fd07c7d5d7a5e6b7d435d9e9e71236e60f4c36ea5f3da99ece0e | signature: s              | as it is           |
        | 114    | 01                                                               | has a charter             | yes                |
        | 115    | 03000000070001000100020000000000                                 | charter: epochs and modes |                    |
        | 131    | 021f6d75086b6d65943f89e59b6bea189f00                             | charter: lists            |                    |
        | 149    | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | charter: maker's key      | as it is           |
        | 181    | 07569845fd2eeb4d3845837fe5b5721ed46cc174e179f2e541fdc6d9fbf61043 | charter: signature: R     | as it is           |
        | 213    | 3d3f0557bc025dac9674d463a2c932d8c959503f32765381aa0e9d7d27c8c40f | charter: signature: s     | as it is           |
        | 245    | 40                                                               | number of sums            |                    |
        | 246    | 00*68                                                            | sums 0 to 16              |                    |
        | 314    | 3d 06 09 5e                                                      | sum 17                    | 5e09063d           |
        | 318    | 00*76                                                            | sums 18 to 36             |                    |
        | 394    | bb a3 c3 8c                                                      | sum 37                    | 8cc3a3bb           |
        | 398    | 00*60                                                            | sums 38 to 52             |                    |
        | 458    | 50 a4 7d 0e                                                      | sum 53                    | 0e7da450           |
        | 462    | 00*40                                                            | sums 54 to 63             |                    |
      When they are read as a DIGEST
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The largest DIGEST has 826 bytes
      Given the bytes "04 4d3c2b1a aa*32 00*8 18 6d*24 bb*64 01 01000000 07 01010101020000 00000000 18 11*192 10 22*128 cc*96 40 00*256"
      When they are read as a DIGEST
      Then the result has 826 bytes

  @layout.bad-digest @observed
  Rule: A DIGEST is read front to back, and the parts before a fault still count
    A member whose sums are broken is identified all the same, and its charter is heard. The identity counts only
    together with the byte after it.

    Scenario Outline: A DIGEST with <what>
      Given the bytes "<version> 4d3c2b1a aa*32 00*8 <name> bb*64 <rest>"
      When they are read as a DIGEST
      Then the input is rejected: <fault>
      And what still counts is nothing

      Examples: Faults up to the identity's end
        | what                       | version | name     | rest         | fault              |
        | version 3                  | 03      | 00       | 00 40 00*256 | wrong sync version |
        | a name of 25 bytes         | 04      | 19 6d*25 | 00 40 00*256 | name too long      |
        | nothing after the identity | 04      | 00       |              | too short          |

    Scenario Outline: A DIGEST whose charter has <what>
      Given the bytes "04 4d3c2b1a aa*32 00*8 04 4d697261 bb*64 01 01000000 <modes> 00000000 <lists> <rest>"
      When they are read as a DIGEST
      Then the input is rejected: <fault>
      And what still counts is the identity

      Examples: Faults in the charter
        | what               | modes   | lists        | rest            | fault            |
        | 6 categories       | 06 00*6 | 00 00        | cc*96 40 00*256 | wrong category   |
        | 8 categories       | 08 00*8 | 00 00        | cc*96 40 00*256 | wrong category   |
        | 25 admitted keys   | 07 00*7 | 19 11*200 00 | cc*96 40 00*256 | too many entries |
        | 17 removed keys    | 07 00*7 | 00 11 22*136 | cc*96 40 00*256 | too many entries |
        | lost its last byte | 07 00*7 | 00 00        | cc*95           | too short        |

    Scenario Outline: A DIGEST with <what> after its charter
      Given the bytes "04 4d3c2b1a aa*32 00*8 04 4d697261 bb*64 01 01000000 07 01010101020000 00000000 00 00 cc*96 <sums>"
      When they are read as a DIGEST
      Then the input is rejected: <fault>
      And what still counts is the identity and any charter

      Examples: Faults in the sums
        | what                 | sums      | fault                |
        | nothing              |           | too short            |
        | 63 sums              | 3f 00*252 | wrong number of sums |
        | 65 sums              | 41 00*260 | wrong number of sums |
        | a last sum cut short | 40 00*255 | too short            |

    Example: Any byte but 0 announces a charter, and bytes after the sums are ignored
      Given the bytes "04 4d3c2b1a aa*32 00*8 04 4d697261 bb*64 80 01000000 07 01010101020000 00000000 00 00 cc*96 40 00*256"
      When they are read as a DIGEST
      Then the field "has a charter" reads yes
      And one more byte at the end is ignored

  @layout.charter @needed
  Rule: A charter is an epoch, seven modes, the pools' epoch, two lists of key ids, the maker's key and a signature
    The first list admits up to 24 keys to the pools. The second holds the last 16 that were removed, oldest first. A key
    can stand on both.

    Example: A charter, field by field
      Given these bytes:
        | offset | bytes                                                            | field        | value               |
        | 0      | 05 00 00 00                                                      | epoch        | 5                   |
        | 4      | 07                                                               | categories   |                     |
        | 5      | 01                                                               | progress     | shared              |
        | 6      | 01                                                               | items        | shared              |
        | 7      | 01                                                               | songs        | shared              |
        | 8      | 01                                                               | quest        | shared              |
        | 9      | 02                                                               | keys         | pool                |
        | 10     | 00                                                               | rupees       | own                 |
        | 11     | 00                                                               | ammo         | own                 |
        | 12     | 00 00 00 00                                                      | pools' epoch | 0                   |
        | 16     | 02                                                               | admitted     | 2                   |
        | 17     | 1f 6d 75 08 6b 6d 65 94                                          | admitted 1   | 9465-6d6b-0875-6d1f |
        | 25     | 3f 89 e5 9b 6b ea 18 9f                                          | admitted 2   | 9f18-ea6b-9be5-893f |
        | 33     | 01                                                               | removed      | 1                   |
        | 34     | 3f 89 e5 9b 6b ea 18 9f                                          | removed 1    | 9f18-ea6b-9be5-893f |
        | 42     | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | maker's key  | as it is            |
        | 74     | aacb8d029a0e190d844eeb30b27b17bdb222f988c38040462e1c56e211fab710 | signature: R | as it is            |
        | 106    | 9aa038826604bfba3a614cad3ba93cc7fb736ae933d5398012a77003d377cd03 | signature: s | as it is            |
      When they are read as a charter
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: A mode that its category does not allow is passed on as it was signed
      Given the bytes "04030201 07 ff 02 02 02 01 01 01 05000000 00 00 cc*96"
      When they are read as a charter
      Then the field "epoch" reads 16909060
      And the field "pools' epoch" reads 5
      And writing the fields back gives the same bytes

  @layout.section @needed
  Rule: A SECTION is version 4, the schema, counted entries, the sender's counter and its signature
    Counter and signature are the last 72 bytes, whatever comes before. The message does not say which of the 64 sections
    its entries belong to, and may mix them.

    Example: A SECTION, field by field
      Given these bytes:
        | offset | bytes                                                            | field        | value                |
        | 0      | 04                                                               | version      |                      |
        | 1      | 4d 3c 2b 1a                                                      | schema       | 1a2b3c4d             |
        | 5      | 04                                                               | entries      | 4                    |
        | 6      | 010118b7f75202000000                                             | entry 1      | items 52f7b718 = 2   |
        | 16     | 010129c806a3e7030000                                             | entry 2      | items a306c829 = 999 |
        | 26     | 01023ad9156401000000                                             | entry 3      | songs 6415d93a = 1   |
        | 36     | 01035cfb337601000000                                             | entry 4      | quest 7633fb5c = 1   |
        | 46     | 05 00 00 00 00 00 00 00                                          | counter      | 5                    |
        | 54     | b2db4cedb3c936112424cec6537becb6395ceb060d1be800c219a54abb2c4ce4 | signature: R | as it is             |
        | 86     | 450e40b33fe314e83519c2f01d86d099b46487ee13c1851a2e7364d2207a1008 | signature: s | as it is             |
      When they are read as a SECTION
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The counter has all of 64 bits
      Given the bytes "04 4d3c2b1a 00 0500000001000080 bb*64"
      When they are read as a SECTION
      Then the field "counter" reads 9223372041149743109
      And writing the fields back gives the same bytes

    Scenario Outline: A SECTION of <what>
      Given the bytes "04 4d3c2b1a <entries> 0100000000000000 bb*64"
      When they are read as a SECTION
      Then the field "entries" reads <count>
      And the result has <size> bytes

      Examples: From the emptiest to the fullest
        | what                | entries                                 | count | size |
        | no entries          | 00                                      | 0     | 78   |
        | a record and a flag | 02 05 04 aa*120 01 00 a1407e1b 01000000 | 2     | 210  |
        | 106 flags           | 6a 0100a1407e1b01000000*106             | 106   | 1138 |

  @layout.bad-section @observed
  Rule: A SECTION of under 78 or over 1146 bytes, or of another version, is dropped whole
    It is not worth a signature check.

    Scenario Outline: A SECTION of <what>
      Given the bytes "<version> 4d3c2b1a 00 <rest>"
      When they are read as a SECTION
      Then the input is <outcome>

      Examples: On both sides of each limit
        | what       | version | rest    | outcome                      |
        | 77 bytes   | 04      | bb*71   | rejected: too short          |
        | 78 bytes   | 04      | bb*72   | accepted                     |
        | 1146 bytes | 04      | bb*1140 | accepted                     |
        | 1147 bytes | 04      | bb*1141 | rejected: too long           |
        | version 5  | 05      | bb*72   | rejected: wrong sync version |

  @layout.flag @needed
  Rule: A flag is the type 1, a category, a hash and a value, in 10 bytes
    The hash names the flag. The value is 1 for "done", or a count.

    Example: A flag, field by field
      Given these bytes:
        | offset | bytes       | field    | value    |
        | 0      | 01          | type     | flag     |
        | 1      | 03          | category | quest    |
        | 2      | cb 57 2d 69 | hash     | 692d57cb |
        | 6      | e7 03 00 00 | value    | 999      |
      When they are read as an entry
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The numbers of the seven categories
      Given the bytes "01 00 cb572d69 01000000"
      When they are read as an entry
      Then the byte at offset 1 gives the field "category" these values:
        | byte | value    |
        | 00   | progress |
        | 01   | items    |
        | 02   | songs    |
        | 03   | quest    |
        | 04   | keys     |
        | 05   | rupees   |
        | 06   | ammo     |

  @layout.record @needed
  Rule: A record is the type 5, a counter, its contributor's key, five numbers and a signature, in 122 bytes
    It says what one key brought to a pool, gained and spent. The base can be negative, and travels with 2^31 added.

    Example: A record, field by field
      Given these bytes:
        | offset | bytes                                                            | field        | value    |
        | 0      | 05                                                               | type         | record   |
        | 1      | 04                                                               | category     | keys     |
        | 2      | 7e 1d 51 08                                                      | hash         | 08511d7e |
        | 6      | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | key          | as it is |
        | 38     | 01 00 00 00                                                      | pools' epoch | 1        |
        | 42     | 07 00 00 00                                                      | sequence     | 7        |
        | 46     | 03 00 00 80                                                      | base         | 3        |
        | 50     | 05 00 00 00                                                      | gains        | 5        |
        | 54     | 02 00 00 00                                                      | spends       | 2        |
        | 58     | 824f477b4f2c902fbfcf980e53b493faf89bc5e518f76f7c9b54072a9b170526 | signature: R | as it is |
        | 90     | 98fd7053a28bfb7c0816da5df1bdc5edc9608a4ec135e1cbbdb6f1cb5904d90d | signature: s | as it is |
      When they are read as an entry
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Scenario Outline: A record with <what>
      Given the bytes "05 04 7e1d5108 aa*32 00000000 01000000 <bytes> 00*8 bb*64"
      When they are read as an entry
      Then the field "base" reads <base>

      Examples: Not two's complement
        | what             | base     | bytes       |
        | no base          | 0        | 00 00 00 80 |
        | a debt of one    | -1       | ff ff ff 7f |
        | the highest base | 1048576  | 00 00 10 80 |
        | the lowest base  | -1048576 | 00 00 f0 7f |

  @layout.bad-entry @observed
  Rule: Reading a SECTION ends at the first entry that makes no sense, and the entries before it count
    Entries have no length field, so nothing after a bad one can be found. Bytes after the counted entries are ignored.

    Scenario Outline: A SECTION whose second entry <what>
      Given the bytes "04 4d3c2b1a 02 01 00 a1407e1b 01000000 <second entry> 0100000000000000 bb*64"
      When they are read as a SECTION
      Then the input is rejected: <fault>
      And what still counts is 1 entry

      Examples: Counter and signature are never read as an entry
        | what                     | second entry            | fault              |
        | has the type 2           | 02 00 b2519d2c 01000000 | unknown entry type |
        | has the category 7       | 01 07 b2519d2c 01000000 | wrong category     |
        | is a flag of 9 bytes     | 01 00 b2519d2c 010000   | too short          |
        | is a record of 121 bytes | 05 04 aa*119            | too short          |
        | is missing               |                         | too short          |

    Example: An entry beyond the count is not read
      Given the bytes "04 4d3c2b1a 01 01 00 a1407e1b 01000000 01 00 b2519d2c 01000000 0100000000000000 bb*64"
      When they are read as a SECTION
      Then the field "entries" reads 1
      And the field "counter" reads 1

  @layout.signed-identity @needed
  Rule: An identity signs its room, its member's number and session, the session before, its key and its name
    Number and session do not travel in it. A receiver takes them from the datagram and the roster, so a copied identity
    fails in any other place. The order is not that of the wire, and the schema is not covered.

    Example: What Tomás signs in his second session
      Given these bytes:
        | offset | bytes                                                            | field                   |
        | 0      | 04                                                               | version                 |
        | 1      | 4d 3c 2b 1a                                                      | schema                  |
        | 5      | dea186077c2b4661dc695b85296a83c0b9848ee243aa3677cf913528a5caff88 | key                     |
        | 37     | 22 22 22 22 22 22 22 22                                          | session before          |
        | 45     | 06                                                               | name length             |
        | 46     | 54 6f 6d c3 a1 73                                                | name                    |
        | 52     | b49978f4042f99a079d0d813075ebe11c030e45aa2476f110a292a3bfb8a2699 | signature: R            |
        | 84     | 95ae541b76b81637faa40b41c5573ff155b142cddf85071d19b0d04ff3ede500 | signature: s            |
        | 116    | 0040 00*256                                                      | no charter, and 64 sums |
      When the string that this identity signs is made, for member 2 in the session 0x2222222222223333
      Then the result is these bytes:
        | offset | bytes                                                            | field                   |
        | 0      | 6e78326e6176692d636f6f702f34206d656d626572                       | "nx2navi-coop/4 member" |
        | 21     | cd918bd49c88280517710f56d5e60c83                                 | context                 |
        | 37     | 02                                                               | member's number         |
        | 38     | 33 33 22 22 22 22 22 22                                          | session                 |
        | 46     | 22 22 22 22 22 22 22 22                                          | session before          |
        | 54     | dea186077c2b4661dc695b85296a83c0b9848ee243aa3677cf913528a5caff88 | key                     |
        | 86     | 06                                                               | name length             |
        | 87     | 54 6f 6d c3 a1 73                                                | name                    |
      And the signature passes

  @layout.signed-section @promised
  Rule: A SECTION signs its room, its sender's number and session, and all its bytes before the signature
    The sender's key comes from its identity. As the counter is signed, nobody can send a SECTION again as a new one.

    Example: What Mira signs for one flag
      Given the public key "ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe"
      And these bytes:
        | offset | bytes                                                            | field        |
        | 0      | 04                                                               | version      |
        | 1      | 4d 3c 2b 1a                                                      | schema       |
        | 5      | 01                                                               | entries      |
        | 6      | 0100d473bb8e01000000                                             | entry 1      |
        | 16     | 02 00 00 00 00 00 00 00                                          | counter      |
        | 24     | ef8779a7c89e060c9fb585db4b7723e588a6a59a690b06af45d27a74d2af9a4d | signature: R |
        | 56     | f3615c5a67d29b75a75ebe5f8beece345fac74e09ac75b288b31fd664a97c20a | signature: s |
      When the string that this SECTION signs is made, for member 1 in the session 0x1111111111111111
      Then the result is these bytes:
        | offset | bytes                                        | field                    |
        | 0      | 6e78326e6176692d636f6f702f342073656374696f6e | "nx2navi-coop/4 section" |
        | 22     | cd918bd49c88280517710f56d5e60c83             | context                  |
        | 38     | 01                                           | member's number          |
        | 39     | 11 11 11 11 11 11 11 11                      | session                  |
        | 47     | 04 4d 3c 2b 1a 01                            | version, schema, entries |
        | 53     | 0100d473bb8e01000000                         | entry 1                  |
        | 63     | 02 00 00 00 00 00 00 00                      | counter                  |
      And the signature passes

  @layout.signed-charter @needed
  Rule: A charter signs its room and all its bytes before the signature
    It names no member and no session, so anyone can pass it on. Its label says 3, although the messages are version 4.

    Example: What Mira signs for her first charter
      Given these bytes:
        | offset | bytes                                                            | field            |
        | 0      | 01000000070101010102000000000000                                 | epochs and modes |
        | 16     | 011f6d75086b6d659400                                             | lists            |
        | 26     | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | maker's key      |
        | 58     | de9a5600b63d22c7e7d50fcd58caf00c12119bc5cec588c45d157d33d49000f0 | signature: R     |
        | 90     | 4c31f34b9f9d73f1647a361f9e81fc04b7af9b738979218a82bbb62f458e360d | signature: s     |
      When the string that this charter signs is made
      Then the result is these bytes:
        | offset | bytes                                                            | field                  |
        | 0      | 6e78326e6176692d636f6f702f332072756c6573                         | "nx2navi-coop/3 rules" |
        | 20     | cd918bd49c88280517710f56d5e60c83                                 | context                |
        | 36     | 01000000070101010102000000000000                                 | epochs and modes       |
        | 52     | 011f6d75086b6d659400                                             | lists                  |
        | 62     | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | maker's key            |
      And the signature passes

  @layout.signed-record @needed
  Rule: A record signs its room, its counter and its five numbers, but neither its type nor its key
    Anyone can pass it on, and only its contributor can change it. Its label says 3 as well.

    Example: What Mira signs for a pool of keys
      Given these bytes:
        | offset | bytes                                                            | field          |
        | 0      | 05                                                               | type           |
        | 1      | 04 7e 1d 51 08                                                   | category, hash |
        | 6      | ed0d2159ae550578c1c812b82f5e6d30951071a7e79643f2d44fab8806be5afe | key            |
        | 38     | 0000000002000000030000800100000000000000                         | five numbers   |
        | 58     | abb143ba8052893e06ae5ae4387e1d65b3b3080c3100caf8dd2ff97c55500c5b | signature: R   |
        | 90     | 567ae629bcde9b6147394326531c81816703103b1399a857e9fff2bd892c6a03 | signature: s   |
      When the string that this record signs is made
      Then the result is these bytes:
        | offset | bytes                                    | field                 |
        | 0      | 6e78326e6176692d636f6f702f3320706f6f6c   | "nx2navi-coop/3 pool" |
        | 19     | cd918bd49c88280517710f56d5e60c83         | context               |
        | 35     | 04 7e 1d 51 08                           | category, hash        |
        | 40     | 0000000002000000030000800100000000000000 | five numbers          |
      And the signature passes
