@relay
Feature: Forwarding

  Players never talk to each other directly. Each sealed message travels in a DATA datagram, which the relay copies to
  the members that its header names. The relay can read none of it.

  @forward.everyone @promised
  Rule: A DATA for everyone reaches every member but its sender, once

    Scenario Outline: Everyone speaks in a room of <size>
      Given a room of <size> players
      When each player sends a message to everyone
      Then each message reaches its receivers and nobody else

      Examples: The smallest and the largest room with receivers
        | size |
        | 2    |
        | 8    |

  @forward.one @promised
  Rule: A DATA for one member reaches that member alone

    Example: All 56 pairs of a full room
      Given a room of 8 players
      When each player sends a message to each other player
      Then each message reaches its receivers and nobody else

  @forward.nobody @promised
  Rule: A DATA for no other member reaches nobody

    Scenario Outline: A message to <destination>
      Given a room of Mira, Tomas and Ines
      When Tomas sends a message to <destination>
      Then it reaches nobody

      Examples: Destinations that name no receiver
        | destination   |
        | himself       |
        | a free number |
        | number 0      |
        | number 9      |
        | number 254    |

  @forward.unchanged @needed
  Rule: A DATA arrives byte for byte as it was sent

    The seal covers the source and the destination.

    Scenario Outline: A datagram of <size> bytes to <destination>
      Given a room of Mira, Tomas and Ines
      When Tomas sends a message of <size> bytes to <destination>
      Then each copy has the very bytes that were sent

      Examples: The smallest and the largest sealed message
        | size | destination |
        | 54   | everyone    |
        | 54   | Ines        |
        | 1200 | everyone    |
        | 1200 | Ines        |

  @forward.size @promised
  Rule: A datagram has at most 1200 bytes

    That is a message of 1146 bytes in its envelope.

    Scenario Outline: A message of <size> bytes
      Given a room of Mira, Tomas and Ines
      When Tomas sends a message of <size> bytes to Ines
      Then it reaches <receivers>

      Examples: Both sides of the limit
        | size | receivers            |
        | 1200 | Ines and nobody else |
        | 1201 | nobody               |

  @forward.opaque @observed
  Rule: The relay looks at neither the payload nor the sequence of a DATA

    Example: A payload that is no envelope
      Given a room of Mira, Tomas and Ines
      When Tomas sends a message of 40 bytes to Ines
      Then it reaches Ines and nobody else

    Example: The same datagram twice
      Given a room of Mira, Tomas and Ines
      When Tomas sends a message to Ines
      And Tomas sends that datagram again
      Then it arrives twice

  @forward.ping @needed
  Rule: A PING gets a PONG with the same four bytes, and nobody else hears of it

    A game that hears nothing for 8 s joins again.

    Example: Every member pings
      Given a room of Mira, Tomas and Ines
      When each player sends a PING
      Then each PONG reaches its sender and nobody else

  @forward.ping-size @observed
  Rule: A PING needs four bytes, and any more are not echoed

    Scenario Outline: A PING of <size> bytes
      Given a room of Mira, Tomas and Ines
      When Tomas sends a PING with a payload of <size> bytes
      Then Tomas gets <answer>

      Examples: Both sides of four bytes
        | size | answer              |
        | 3    | no PONG             |
        | 5    | a PONG with 4 bytes |

  @forward.members-only @promised
  Rule: Only the room's present members get its messages

    Example: A player who left
      Given a room of Mira, Tomas and Ines
      And Ines has left
      When Tomas sends a message to everyone
      Then it reaches Mira and nobody else

    @own-network
    Example: Two rooms with the same numbers
      Given a room of Mira and Tomas
      And another room of Dag and Bea
      When each player sends a message to everyone
      And each player sends a message to each other player
      Then each message reaches its receivers and nobody else
