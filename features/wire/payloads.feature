@codec
Feature: Payloads
  What each type of datagram carries after its header. What a relay does about it is in the relay's features, and the
  payload of DATA has a feature of its own, the envelope.

  Bytes are written in hex, and "00*16" is the byte 00 sixteen times. Offsets count from the payload's start. Numbers
  are little-endian. The value "as it is" means that the bytes are not a number, and keep their order.

  @payload.connect @needed
  Rule: A CONNECT names the room, the player and the attempt, and brings back the relay's cookie and token
    The intent is 1 to make the room and 2 to join it. Cookie and token are zeros until the relay has given one.
    Nothing is padded, so their place moves with the name's length.

    Example: A CONNECT, field by field
      Given these bytes:
        | offset | bytes                            | field       | value              |
        | 0      | 02                               | intent      | join               |
        | 1      | 00                               | flags       | 0                  |
        | 2      | 25c4ccbd780b1aa143e208695a92ebf8 | locator     | as it is           |
        | 18     | c8 c7 c6 c5 c4 c3 c2 c1          | client id   | 0xc1c2c3c4c5c6c7c8 |
        | 26     | 21 30 4f 5e 6d 7c 8b 9a          | session     | 0x9a8b7c6d5e4f3021 |
        | 34     | 88 97 a6 b5 c4 d3 e2 f1          | nonce       | 0xf1e2d3c4b5a69788 |
        | 42     | 05                               | name length | 5                  |
        | 43     | 49 6e c3 aa 73                   | name        | "Inês"             |
        | 48     | 505152535455565758595a5b5c5d5e5f | cookie      | as it is           |
        | 64     | 707172737475767778797a7b7c7d7e7f | token       | as it is           |
      When they are read as the payload of a CONNECT
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Scenario Outline: A CONNECT that makes a room, with a name of <size> bytes
      Given the bytes "01 00 aa*40 <name> 00*32"
      When they are read as the payload of a CONNECT
      Then the field "intent" reads create
      And the field "name length" reads <size>

      Examples: The shortest and the longest
        | size | name     |
        | 0    | 00       |
        | 24   | 18 6d*24 |

  @payload.challenge @needed
  Rule: A CHALLENGE echoes the nonce and gives a cookie
    Only someone who receives at the CONNECT's address can send the cookie back.

    Example: A CHALLENGE, field by field
      Given these bytes:
        | offset | bytes                            | field  | value              |
        | 0      | 88 97 a6 b5 c4 d3 e2 f1          | nonce  | 0xf1e2d3c4b5a69788 |
        | 8      | 505152535455565758595a5b5c5d5e5f | cookie | as it is           |
      When they are read as the payload of a CHALLENGE
      Then each field has the value beside it
      And writing the fields back gives the same bytes

  @payload.roster @needed
  Rule: A ROSTER lists up to eight members, each with its number, flags, session and name
    The flag 1 says that the member is away, and the flag 2 that it made the room.

    Example: A ROSTER, field by field
      Given these bytes:
        | offset | bytes                   | field                | value              |
        | 0      | 02                      | count                | 2                  |
        | 1      | 01                      | entry 1: member      | 1                  |
        | 2      | 02                      | entry 1: flags       | maker, present     |
        | 3      | 11 10 0f 0e 0d 0c 0b 0a | entry 1: session     | 0x0a0b0c0d0e0f1011 |
        | 11     | 04                      | entry 1: name length | 4                  |
        | 12     | 4d 69 72 61             | entry 1: name        | "Mira"             |
        | 16     | 03                      | entry 2: member      | 3                  |
        | 17     | 01                      | entry 2: flags       | guest, away        |
        | 18     | 21 30 4f 5e 6d 7c 8b 9a | entry 2: session     | 0x9a8b7c6d5e4f3021 |
        | 26     | 03                      | entry 2: name length | 3                  |
        | 27     | 44 61 67                | entry 2: name        | "Dag"              |
      When they are read as the payload of a ROSTER
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The largest roster has 281 bytes
      Given these bytes:
        | offset | bytes               | field           | value |
        | 0      | 08                  | count           | 8     |
        | 1      | 01 00 51*8 18 6d*24 | entry 1: member | 1     |
        | 36     | 02 00 52*8 18 6d*24 | entry 2: member | 2     |
        | 71     | 03 00 53*8 18 6d*24 | entry 3: member | 3     |
        | 106    | 04 00 54*8 18 6d*24 | entry 4: member | 4     |
        | 141    | 05 00 55*8 18 6d*24 | entry 5: member | 5     |
        | 176    | 06 00 56*8 18 6d*24 | entry 6: member | 6     |
        | 211    | 07 00 57*8 18 6d*24 | entry 7: member | 7     |
        | 246    | 08 00 58*8 18 6d*24 | entry 8: member | 8     |
      When they are read as the payload of a ROSTER
      Then each field has the value beside it
      And writing the fields back gives the same bytes
      And the result has 281 bytes

  @payload.joined @needed
  Rule: A JOINED gives the member its number and a rejoin token, echoes the nonce, and ends in a roster
    One datagram is thus enough to start playing. The room's id is in its header.

    Example: A JOINED, field by field
      Given these bytes:
        | offset | bytes                            | field                | value              |
        | 0      | 01                               | member               | 1                  |
        | 1      | 88 97 a6 b5 c4 d3 e2 f1          | nonce                | 0xf1e2d3c4b5a69788 |
        | 9      | 707172737475767778797a7b7c7d7e7f | token                | as it is           |
        | 25     | 01                               | count                | 1                  |
        | 26     | 01                               | entry 1: member      | 1                  |
        | 27     | 02                               | entry 1: flags       | maker, present     |
        | 28     | 21 30 4f 5e 6d 7c 8b 9a          | entry 1: session     | 0x9a8b7c6d5e4f3021 |
        | 36     | 04                               | entry 1: name length | 4                  |
        | 37     | 4d 69 72 61                      | entry 1: name        | "Mira"             |
      When they are read as the payload of a JOINED
      Then each field has the value beside it
      And writing the fields back gives the same bytes

  @payload.error @needed
  Rule: An ERROR gives one of nine reasons, echoes the nonce, and adds a text
    A game acts on the reason. The text is for people, and each relay may word it as it likes.

    Example: An ERROR, field by field
      Given these bytes:
        | offset | bytes                   | field       | value              |
        | 0      | 02                      | reason      | room full          |
        | 1      | 88 97 a6 b5 c4 d3 e2 f1 | nonce       | 0xf1e2d3c4b5a69788 |
        | 9      | 07                      | text length | 7                  |
        | 10     | 6e 6f 20 73 65 61 74    | text        | "no seat"          |
      When they are read as the payload of an ERROR
      Then each field has the value beside it
      And writing the fields back gives the same bytes

    Example: The numbers of the nine reasons
      Given the bytes "00 b7*8 00"
      When they are read as the payload of an ERROR
      Then the byte at offset 0 gives the field "reason" these values:
        | byte | value         | means                                                            |
        | 01   | no such room  | no open room has this locator                                    |
        | 02   | room full     | the room has eight members                                       |
        | 03   | other version | the relay speaks another version of the protocol                 |
        | 04   | network limit | the sender's network has joined too often, or has too many rooms |
        | 05   | bad tag       | the CONNECT's tag does not fit its locator                       |
        | 06   | relay full    | the relay opens no more rooms                                    |
        | 07   | room exists   | the room to be made is already open                              |
        | 08   | removed       | the maker removed this player                                    |
        | 09   | session used  | this session has been in the room before                         |

  @payload.ping @needed
  Rule: A PING and its PONG carry four bytes
    The game chooses them, and knows its answer by them.

    Scenario Outline: The four bytes of a <type>
      Given these bytes:
        | offset | bytes       | field | value    |
        | 0      | d1 d2 d3 d4 | echo  | as it is |
      When they are read as the payload of a <type>
      Then each field has the value beside it
      And writing the fields back gives the same bytes

      Examples: Both directions
        | type |
        | PING |
        | PONG |

  @payload.leave @needed
  Rule: A LEAVE has no payload
    Its header says who leaves which room.

    Example: A LEAVE is a header alone
      Given the bytes "4e43 02 09 07000000 01 00 0000 29000000 f3ab500768413291"
      When they are read as a datagram
      Then the field "type" reads LEAVE
      And the field "length" reads 0

  @payload.kick @needed
  Rule: A KICK names a member by its number and its session
    Numbers pass to new players. The session keeps a late KICK from hitting the wrong one.

    Example: A KICK, field by field
      Given these bytes:
        | offset | bytes                   | field   | value              |
        | 0      | 03                      | member  | 3                  |
        | 1      | 21 30 4f 5e 6d 7c 8b 9a | session | 0x9a8b7c6d5e4f3021 |
      When they are read as the payload of a KICK
      Then each field has the value beside it
      And writing the fields back gives the same bytes

  @payload.cut-short @observed
  Rule: A payload that ends before its last field does is rejected
    A reader neither guesses the missing bytes nor looks past the end for them.

    Scenario Outline: <type> without its last byte
      Given the bytes "<payload>"
      When they are read as the payload of a <type>
      Then the input is accepted
      But without its last byte the input is rejected: too short

      Examples: Every payload with fields that the relay reads or writes
        | type      | payload                              |
        | CONNECT   | 02 00 aa*40 03 446167 c0*16 70*16    |
        | CHALLENGE | b7*8 c0*16                           |
        | JOINED    | 01 b7*8 70*16 01 0102 5e*8 03 446167 |
        | ERROR     | 01 b7*8 02 6e6f                      |
        | ROSTER    | 02 0102 5e*8 03 446167 0200 5f*8 00  |
        | PING      | d1 d2 d3 d4                          |
        | PONG      | d1 d2 d3 d4                          |
        | KICK      | 02 5f*8                              |

  @payload.trailing-bytes @observed
  Rule: Bytes after a payload's last field are ignored, except in a CHALLENGE and a KICK
    This is about bytes that the header's length counts. A LEAVE has no fields, so all of its payload is ignored.

    Scenario Outline: <type> with a byte after its last field
      Given the bytes "<payload>"
      When they are read as the payload of a <type>
      Then one more byte at the end is <outcome>

      Examples: Payloads that may be longer
        | type    | payload                              | outcome |
        | CONNECT | 02 00 aa*40 03 446167 c0*16 70*16    | ignored |
        | JOINED  | 01 b7*8 70*16 01 0102 5e*8 03 446167 | ignored |
        | ERROR   | 01 b7*8 02 6e6f                      | ignored |
        | ROSTER  | 01 0102 5e*8 03 446167               | ignored |
        | PING    | d1 d2 d3 d4                          | ignored |
        | PONG    | d1 d2 d3 d4                          | ignored |

      Examples: Payloads of one size
        | type      | payload    | outcome            |
        | CHALLENGE | b7*8 c0*16 | rejected: too long |
        | KICK      | 02 5f*8    | rejected: too long |

  @payload.limits @observed
  Rule: A payload with a name of over 24 bytes, or with over eight members, is rejected whole
    A reader does not cut it down to size. The rules for CONNECT and ROSTER above show that 24 and eight are taken.

    Scenario Outline: A <type> with <what>
      Given the bytes "<payload>"
      When they are read as the payload of a <type>
      Then the input is rejected: <fault>

      Examples: One over a limit
        | type    | what               | payload                                   | fault            |
        | CONNECT | a name of 25 bytes | 01 00 aa*40 19 6d*25 00*32                | name too long    |
        | ROSTER  | a name of 25 bytes | 01 0102 5e*8 19 6d*25                     | name too long    |
        | ROSTER  | nine members       | 09 01005e5e5e5e5e5e5e5e00*9               | too many entries |
        | JOINED  | nine members       | 01 b7*8 70*16 09 01005e5e5e5e5e5e5e5e00*9 | too many entries |

  @payload.unchecked @observed
  Rule: Reading a payload checks its sizes, and leaves its values to the receiver
    What an odd value means is for the receiver's own rules to say. A bad name, for one, is cleaned and not refused.

    Scenario Outline: <type> is read with <what>
      Given the bytes "<payload>"
      When they are read as the payload of a <type>
      Then writing the fields back gives the same bytes

      Examples: Values that no honest sender writes
        | type    | what                                  | payload                   |
        | CONNECT | intent 3, all flags and a broken name | 03 ff aa*40 02 00ff 00*32 |
        | JOINED  | member 0 and nobody listed            | 00 b7*8 70*16 00          |
        | ERROR   | reason 200 and a text of 255 bytes    | c8 b7*8 ff 6d*255         |

  @payload.roster-numbers @observed
  Rule: A game drops a roster with a member number outside 1 to 8, or with one number twice
    It keeps one session for each number. The order of the entries does not matter.

    Scenario Outline: A roster of the members <first> and <second>
      Given the bytes "02  0<first> 00 5e*8 00  0<second> 00 5f*8 00"
      When they are read as the payload of a ROSTER
      Then a game would <what> that roster

      Examples: At and beyond the limits
        | first | second | what |
        | 8     | 1      | use  |
        | 0     | 1      | drop |
        | 1     | 9      | drop |
        | 2     | 2      | drop |
