@relay @removes
Feature: Removing a player

  The maker's game signs a removal, and every game then ignores that player. It also sends the relay a KICK, so that
  the relay drops the player and keeps them out.

  @removal.by-maker @promised
  Rule: The maker's KICK takes a member out of the room

    Example: Mira removes Ines
      Given a room of Mira, Tomas and Ines
      When Mira removes Ines
      Then Ines is out of the room
      And the roster lists Mira and Tomas

    Example: A removed player neither hears nor is heard
      Given a room of Mira, Tomas and Ines
      And Mira has removed Ines
      When Ines sends a message to everyone
      Then it reaches nobody
      When Tomas sends a message to everyone
      Then it reaches Mira and nobody else

    @own-network
    Example: The maker keeps her say after a rejoin
      Given a room of Mira and Tomas
      And Mira has rejoined
      When Mira removes Tomas
      Then Tomas is out of the room

    @networks
    Example: The place is free for another player
      Given a room of 8 players
      And Noor is on another network
      And Mira has removed Jun
      When Noor asks to join
      Then Noor is admitted

  @removal.refused-again @promised
  Rule: A removed player is refused when it comes again

    This is how its game learns of the removal.

    Scenario Outline: Ines asks to <request> after her removal
      Given a room of Mira, Tomas and Ines
      And Mira has removed Ines
      When Ines asks to <request>
      Then Ines is refused with ERROR 8 (removed)

      Examples: With her token and without
        | request |
        | rejoin  |
        | join    |

    @own-network
    Example: A dropped member can be removed too
      Given a room of Mira and Tomas
      And Tomas has been silent for 17 s
      When Mira removes Tomas
      And Tomas asks to rejoin
      Then Tomas is refused with ERROR 8 (removed)

    @own-network
    Example: A removal holds for one room only
      Given a room of Mira and Tomas
      And Mira has removed Tomas
      When Tomas asks to make a new room
      Then Tomas is admitted as the maker

    @networks
    Example: A removal outlasts later joins and removals
      Given a room of Mira and Tomas
      And Eve is on another network
      And Mira has removed Tomas
      And Eve has joined
      And Mira has removed Eve
      When Tomas asks to rejoin
      Then Tomas is refused with ERROR 8 (removed)

    @slow @own-network
    Example: A removal does not run out
      Given a room of Mira and Tomas
      And Mira has removed Tomas
      When 10 min 5 s pass
      And Tomas asks to rejoin
      Then Tomas is refused with ERROR 8 (removed)

  @removal.maker-only @promised
  Rule: Nobody but the maker can remove

    Scenario Outline: Tomas sends a KICK for <target>
      Given a room of Mira, Tomas and Ines
      When Tomas sends a KICK for <target>
      Then everyone is still in the room

      Examples: Any target
        | target |
        | Ines   |
        | Mira   |

    @own-network
    Example: Nobody can remove once the maker has left
      Given a room of Mira, Tomas and Ines
      And Mira has left
      And Dag has joined
      When Dag sends a KICK for Ines
      And Tomas sends a KICK for Ines
      Then everyone is still in the room

  @removal.session @promised
  Rule: A KICK acts only on another member in the session that it names

    Numbers pass from player to player, and a KICK may come late or twice.

    Scenario Outline: Mira sends a KICK for <target>
      Given a room of Mira, Tomas and Ines
      When Mira sends a KICK for <target>
      Then everyone is still in the room

      Examples: KICKs that name nobody else
        | target                                        |
        | Ines's number with a made-up session          |
        | Ines's number with Tomas's session            |
        | Ines with her session wrong in its first byte |
        | Ines with her session wrong in its last byte  |
        | number 0 with Tomas's session                 |
        | number 9 with Tomas's session                 |
        | Mira                                          |

    Example: KICKs that end early
      Given a room of Mira, Tomas and Ines
      When a KICK is sent, with payloads cut to 0, 1 and 5 bytes
      Then everyone is still in the room

    @own-network
    Example: A KICK that does not act bars nobody
      Given a room of Mira and Tomas
      When Mira sends a KICK for Tomas's number with a made-up session
      And Tomas sends a KICK for Mira
      And Tomas rejoins
      And Mira rejoins
      Then the roster lists Mira and Tomas

    Example: A KICK from before a rejoin
      Given a room of Mira, Tomas and Ines
      And Ines has rejoined
      When Mira sends a KICK for Ines's number with the session before
      Then everyone is still in the room

    @own-network
    Example: The number has passed to another player
      Given a room of 8 players
      And Tomas has left
      And Noor has joined
      When Mira sends a KICK for Tomas
      Then everyone is still in the room

  @removal.notice @observed
  Rule: The removed member is sent an ERROR 8 with nonce 0

    The game ignores it, since it answers no CONNECT.

    Example: Ines is told
      Given a room of Mira, Tomas and Ines
      When Mira removes Ines
      Then Ines gets a notice of her removal

  @removal.bar @observed
  Rule: The room bars the removed player's client id, and separately its address

    @own-network
    Example: The same game from another port
      Given a room of Mira and Tomas
      And Mira has removed Tomas
      When Tomas moves to another port
      And Tomas asks to rejoin
      Then Tomas is refused with ERROR 8 (removed)

    @own-network
    Example: A restarted game on the same port
      Given a room of Mira and Tomas
      And Mira has removed Tomas
      When Tomas's game restarts
      And Tomas asks to join
      Then Tomas is refused with ERROR 8 (removed)

    @own-network
    Example: Another player in the same house
      Given a room of Mira and Tomas
      And Mira has removed Tomas
      And Ines is at Tomas's IP address
      When Ines asks to join
      Then Ines is admitted

  @removal.twin @correction
  Rule: A member with its token is not barred for a client id that another copied

    Otherwise a griefer who is removed takes the maker along.

    @own-network
    Example: Mira removes a player who used her client id
      Given a room of Mira
      And Eve has joined with Mira's client id
      And Mira has removed Eve
      When Mira asks to rejoin
      Then Mira is admitted as the maker
