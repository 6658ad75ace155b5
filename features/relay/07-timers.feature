@relay
Feature: Silence and empty rooms

  A game in a room sends a PING every 2 s, and so does every player here until it "falls silent". The examples stay a
  little to each side of a timer, since a relay may look at its clock only now and then.

  @timer.drop @promised
  Rule: A member that the relay has not heard for 15 s is dropped

    Any datagram that the relay takes from the member counts. One that it ignores does not.

    Example: After 14 s Tomas is still a member
      Given a room of Mira and Tomas
      When Tomas is silent for 14 s
      Then Tomas's PING is answered

    Example: After 17 s Tomas is gone
      Given a room of Mira, Tomas and Ines
      When Tomas is silent for 17 s
      Then Tomas is out of the room
      When Ines sends a message to everyone
      Then it reaches Mira and nobody else
      When Ines sends a message to Tomas
      Then it reaches nobody
      When Tomas sends a message to everyone
      Then it reaches nobody

    @own-network
    Example: A rejoin starts the 15 s again
      Given a room of Mira and Tomas
      And Tomas has been silent for 9 s
      And Tomas has rejoined
      When Tomas sends nothing for 9 s
      Then Tomas's PING is answered

    @own-network
    Example: Messages keep a member in as PINGs do
      Given a room of Mira and Tomas
      And Tomas has fallen silent
      When Tomas sends messages to Mira, 1 a second for 17 s
      Then Tomas's PING is answered

    @own-network
    Example: Neither forgeries nor messages for him keep a member in
      Given a room of Mira and Tomas
      And Tomas has fallen silent
      And Mira keeps sending messages to Tomas, 1 a second
      When Tomas sends PINGs with a wrong tag, 1 a second for 17 s
      Then Tomas is out of the room

    @networks
    Example: PINGs in his name from elsewhere do not keep a member in
      Given a room of Mira and Tomas
      And Eve is on another network
      And Tomas has fallen silent
      When Eve sends PINGs in Tomas's name, 1 a second for 17 s
      Then Tomas is out of the room

  @timer.away @promised
  Rule: The roster marks a silent member as away, until it is heard again

    Example: Tomas goes quiet and comes back
      Given a room of Mira and Tomas
      When Tomas falls silent
      Then the roster marks Tomas as away before he is dropped
      When Tomas's PING is answered
      Then the roster marks nobody as away

    @own-network
    Example: A member who is away still gets messages
      Given a room of Mira and Tomas
      And Tomas has been silent for 12 s
      When Mira sends a message to everyone
      Then it reaches Tomas and nobody else

    @own-network
    Example: A member who pings is never away
      Given a room of Mira and Tomas
      When 16 s pass
      Then no roster has marked anyone as away

  @timer.away-time @observed
  Rule: A member is away after 8 s

    @own-network
    Example: Not after 7 s, but after 9 s
      Given a room of Mira and Tomas
      When Tomas is silent for 7 s
      Then no roster has marked anyone as away
      When 2 s pass
      Then a roster has marked Tomas as away

  @timer.kept @promised
  Rule: A dropped member's number is kept for a minute, for the game with its token

    The minute may count from the member's last datagram or from the drop.

    @own-network
    Example: A newcomer does not take a kept number while others are free
      Given a room of Mira, Tomas and Ines
      And Tomas has been silent for 17 s
      When Dag joins
      And Tomas asks to rejoin
      Then Tomas is admitted as the same member

    @own-network
    Example: A kept place is not given for the client id alone
      Given a room of Mira and Tomas
      And Mira has been silent for 17 s
      When Eve asks to join with Mira's client id
      Then Eve is not admitted as the maker
      When Mira asks to rejoin
      Then Mira is admitted as the maker

    @slow
    Example: Mira comes back after 55 s
      Given a room of Mira and Tomas
      And Mira has been silent for 55 s
      When Mira asks to rejoin
      Then Mira is admitted as the same member
      And the roster marks Mira as the maker, and nobody else

    @slow @own-network
    Example: Mira comes back after 79 s
      Given a room of Mira and Tomas
      And Mira has been silent for 1 min 19 s
      When Mira asks to rejoin
      Then Mira is admitted
      And the roster marks nobody as the maker

  @timer.shared-room @promised
  Rule: A room closes 10 minutes after its last member has gone

    @slow @own-network
    Scenario Outline: <time> after everyone <goes>
      Given a room of Mira and Tomas
      When everyone <goes>
      And <time> pass
      And Noor asks to join
      Then Noor is <result>

      Examples: The last member leaves
        | goes   | time       | result                              |
        | leaves | 9 min 55 s | admitted                            |
        | leaves | 10 min 5 s | refused with ERROR 1 (no such room) |

      Examples: The last member is dropped after 15 s
        | goes         | time        | result                              |
        | falls silent | 9 min 55 s  | admitted                            |
        | falls silent | 10 min 20 s | refused with ERROR 1 (no such room) |

    @slow @own-network
    Example: A visit starts the 10 minutes again
      Given a room of Mira and Tomas
      And everyone has left
      And 5 min have passed
      And Ines has joined
      And Ines has left
      When 5 min 10 s pass
      And Noor asks to join
      Then Noor is admitted

    @slow @own-network
    Example: A room with a member in it stays open, though it was once empty
      Given a room of Mira and Tomas
      And everyone has left
      And Ines has joined
      When 10 min 10 s pass
      Then Ines's PING is answered

  @timer.lone-room @promised
  Rule: A room that only its maker was ever in closes within a minute of being empty

    A relay may close it at once when the maker leaves. The secret is then free for a new room.

    @slow @own-network
    Scenario Outline: <time> after the lone maker <goes>
      Given a room of Mira
      When Mira <goes>
      And <time> pass
      And Noor asks to make the same room
      Then Noor is <result>

      Examples: She leaves
        | goes   | time      | result                |
        | leaves | 1 min 5 s | admitted as the maker |

      Examples: She is dropped after 15 s
        | goes         | time       | result                             |
        | falls silent | 55 s       | refused with ERROR 7 (room exists) |
        | falls silent | 1 min 20 s | admitted as the maker              |

    @slow @own-network
    Example: The maker's rejoin is no second player
      Given a room of Mira
      And Mira has rejoined
      When Mira leaves
      And 1 min 5 s pass
      And Noor asks to make the same room
      Then Noor is admitted as the maker
