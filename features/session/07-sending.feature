@client
Feature: What a game sends, and how it leaves

  @send.sealed @promised
  Rule: Every datagram has the room's tag, and every message is sealed for the session that the game joined with

    Example: The game's datagrams while a member comes and speaks
      Given the game is in a room with Mira and Tomas
      Then all that it sends in the next 3 s is from that member of that room
      And each of its messages has opened with the room's key

  @send.counter @promised
  Rule: A session's counter starts at 1, and no counter is used twice

    The counter is part of the seal's nonce.

    Example: The game's messages after a rejoin
      Given the game is in a room with Mira
      And the game has rejoined
      When Tomas and Ines come and say who they are
      Then the game's counters in this session start at 1 and never repeat

  @send.no-secret @promised
  Rule: The secret never travels

    Example: All that the game sends on its way into a room
      Given the game is asking for a place
      And the game is in a room with Mira and Tomas
      Then none of its datagrams has held the secret or the message key

  @leave.goodbye @observed
  Rule: A game that leaves tells the relay

    Otherwise the others would wait for it for 15 s.

    @own-start
    Example: The game is closed
      Given the game is in a room with Mira
      When the player closes the game
      Then the game sends a LEAVE

    @own-start @hands
    Example: The player leaves the room
      Given the game is in a room with Mira
      When the player leaves the room
      Then the game sends a LEAVE

  @leave.ends @promised
  Rule: A player who leaves ends the session

    @own-start @hands
    Example: A game that joined by itself does not come back
      Given the game is in a room with Mira
      When the player leaves the room
      Then the game stops asking
