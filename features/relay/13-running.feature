@relay @own-relay
Feature: What a relay keeps

  A relay is run by a player or a stranger, on any machine. It should hold on to as little as it can.

  @restart.forgets @promised
  Rule: A relay loses its rooms when it stops, and the maker makes hers again under the same secret

    Example: The relay restarts under a room
      Given a room of Mira and Tomas
      When the relay restarts
      And Tomas asks to rejoin
      Then Tomas is refused with ERROR 1 (no such room)
      When Mira asks to make the same room with her token
      Then Mira is admitted as the maker
      When Tomas rejoins
      Then the roster lists Mira and Tomas

  @log.no-locator @promised
  Rule: The log never holds a room's locator

    Whoever has it can forge the relay's datagrams and a member's. The log is what the relay prints.

    Example: A room from its making to a removal
      Given a room of Mira, Tomas and Ines
      And Noor has asked to make the same room
      And Eve has asked to join with a wrong tag
      And Mira has rejoined
      And Tomas has left
      And Mira has removed Ines
      When the relay restarts
      Then its log does not hold the room's locator

  @log.no-addresses @promised
  Rule: The log holds no player's address, unless the operator asks for that

    Example: Players who join, are refused, rejoin, leave and are removed
      Given a room of Mira, Tomas and Ines
      And Noor has asked to make the same room
      And Eve has asked to join with a wrong tag
      And Mira has rejoined
      And Tomas has left
      And Mira has removed Ines
      When the relay restarts
      Then its log holds no player's address
