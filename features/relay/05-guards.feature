@relay
Feature: What the relay does not act on

  A member's datagram counts only if it is well framed, is of this version, has the room's tag and comes from the
  member's address. In these examples Tomas sends the PING, the DATA and the LEAVE, Mira sends a KICK for Ines, and a
  newcomer sends the CONNECT. Each is right in all but the one thing that is named.

  @guard.framing @needed
  Rule: A datagram that is not well framed is ignored, and no garbage stops the relay

    Scenario Outline: Datagrams with <flaw>
      Given a room of Mira, Tomas and Ines
      When a CONNECT, a PING, a DATA, a KICK and a LEAVE are sent, each with <flaw>
      Then the relay acts on none of them

      Examples: Flaws of the frame
        | flaw                                    |
        | a wrong first byte of the magic         |
        | a wrong second byte of the magic        |
        | a length field one too high             |
        | a byte too many that the tag covers     |
        | a byte too many that the tag leaves out |

    Example: Random bytes of every awkward size
      Given a room of Mira, Tomas and Ines
      When Eve sends random datagrams of 0, 1, 23, 24, 25, 1200, 1201 and 1400 bytes
      Then Eve is sent nothing
      And everyone is still in the room

    Example: Well framed datagrams whose payloads end early
      Given a room of Mira, Tomas and Ines
      When a CONNECT, a PING and a DATA are sent, with payloads cut to 0, 1, 3, 13, 17, 41, 42, 43 and 60 bytes
      Then everyone is still in the room

    @removes
    Example: The same datagrams without a flaw
      Given a room of Mira, Tomas and Ines
      When a CONNECT, a PING, a DATA, a KICK and a LEAVE are sent, each intact
      Then the relay acts on all of them

  @guard.version @promised
  Rule: A datagram of another protocol version is not acted on

    Scenario Outline: Datagrams of version <version>
      Given a room of Mira, Tomas and Ines
      When a CONNECT, a PING, a DATA, a KICK and a LEAVE are sent, each with version <version>
      Then the relay acts on none of them

      Examples: Both neighbours of version 2
        | version |
        | 1       |
        | 3       |

  @guard.version-answer @promised
  Rule: A CONNECT of another version is told so, by an ERROR 3 without a tag

    The relay cannot read its locator. The answer lets a game say "update" in place of "no answer".

    Scenario Outline: A CONNECT of version <version>
      When Noor sends a CONNECT of version <version>
      Then Noor gets ERROR 3 with a tag of zeros

      Examples: Both neighbours of version 2
        | version |
        | 1       |
        | 3       |

  @guard.tag @promised
  Rule: A member's datagram with a wrong tag is ignored

    The tag shuts out everyone who does not know the room's locator.

    Scenario Outline: Datagrams that have <flaw>
      Given a room of Mira, Tomas and Ines
      When a PING, a DATA, a KICK and a LEAVE are sent, each with <flaw>
      Then the relay acts on none of them

      Examples: Wrong tags
        | flaw                               |
        | a tag of zeros                     |
        | another room's tag                 |
        | the sequence changed after tagging |

      Examples: Every byte of the tag counts
        | flaw                             |
        | a wrong bit in byte 1 of the tag |
        | a wrong bit in byte 2 of the tag |
        | a wrong bit in byte 3 of the tag |
        | a wrong bit in byte 4 of the tag |
        | a wrong bit in byte 5 of the tag |
        | a wrong bit in byte 6 of the tag |
        | a wrong bit in byte 7 of the tag |
        | a wrong bit in byte 8 of the tag |

    Example: Datagrams whose tag leaves out the payload
      Given a room of Mira, Tomas and Ines
      When a PING, a DATA and a KICK are sent, each with a tag over the header alone
      Then the relay acts on none of them

  @guard.connect-tag @promised
  Rule: A CONNECT with a wrong tag admits nobody

    Scenario Outline: <who> asks to <request> with a wrong tag
      Given a room of Mira, Tomas and Ines
      When <who> asks to <request> with a wrong tag
      Then <who> is not admitted
      And everyone is still in the room

      Examples: Each kind of CONNECT
        | who   | request         |
        | Noor  | join            |
        | Noor  | make a new room |
        | Tomas | rejoin          |

    Example: A rejoin that needs no challenge still needs the tag
      Given a room of Mira, Tomas and Ines
      When Tomas asks to rejoin with the same session and a wrong tag
      Then Tomas is not admitted

  @guard.connect-tag-answer @observed
  Rule: A proven address is told that its CONNECT's tag is wrong

    Example: The answer to a wrong tag
      When Noor asks to make a new room with a wrong tag
      Then Noor is refused with ERROR 5 (bad tag)

  @guard.sender @promised
  Rule: A datagram counts only from the address of the member that it names

    Everyone in the room can make its tag, and so can anyone who saw a CONNECT.

    Scenario Outline: Datagrams <how>
      Given a room of Mira, Tomas and Ines
      When a PING, a DATA, a KICK and a LEAVE are sent, each <how>
      Then the relay acts on none of them

      Examples: Another member's name, or nobody's
        | how                          |
        | from Ines's address          |
        | with a free number as source |
        | with 0 as source             |
        | with 9 as source             |
        | with 255 as source           |
        | with a wrong room id         |

      @networks
      Examples: A stranger
        | how                     |
        | from another IP address |
        | from another network    |

  @guard.sender-port @observed
  Rule: Another port is another address

    Only a rejoin moves a member.

    Example: Datagrams from another port
      Given a room of Mira, Tomas and Ines
      When a PING, a DATA, a KICK and a LEAVE are sent, each from another port
      Then the relay acts on none of them

  @guard.other-types @observed
  Rule: A member's datagram of any other type is neither answered nor passed on

    Example: The relay's own types, and numbers that are no type
      Given a room of Mira, Tomas and Ines
      When Tomas sends everyone a datagram of each of the types 0, 2, 3, 4, 5, 6, 8, 10, 12, 17 and 255
      Then nobody is sent anything but rosters
      And everyone is still in the room

  @guard.readable @needed
  Rule: Everything that the relay makes is well framed, tagged, and sent from the address that the player sent to

    @udp
    Example: A CHALLENGE, a JOINED, an ERROR, a ROSTER and a PONG
      Given a room of Mira and Tomas
      When Ines joins
      And Noor asks to make the same room
      And each player sends a PING
      Then a game could read everything that the relay sent

  @guard.addressed @observed
  Rule: The relay writes 0 as the source, and the room id and member's number in what it sends to a member

    The game reads neither source nor destination of the relay's own datagrams.

    Example: The header of each datagram
      Given a room of Mira and Tomas
      When Ines joins
      And each player sends a PING
      Then each datagram of the relay's own has source 0 and its receiver as destination
