@client @save
Feature: Removal and reset, in each order

  The maker has two remedies against a player who empties a pool. A removal drops that player's record. A reset starts
  new pools, into which each game carries what it held for the players in the room. The order matters: remove first.

  @pool.removal @promised
  Rule: A removal gives back what the removed player took, and takes back what it found

    Background:
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And the game has joined the pool

    Example: Dag empties the pool; Mira removes him
      Given Dag has spent 4 keys
      When Mira removes Dag
      Then the pool holds 4 keys

    Example: Dag empties the pool and leaves; Mira removes him afterwards
      Given Dag has spent 4 keys
      And Dag has left
      When Mira removes Dag
      Then the pool holds 4 keys

    Example: Dag makes up keys; Mira removes him
      Given Dag has found 6 keys
      When Mira removes Dag
      Then the pool holds 4 keys

    Example: Dag goes on spending after his removal
      Given Mira has removed Dag
      When Dag spends 4 keys
      Then the pool holds 4 keys

  @pool.claim-again @promised
  Rule: After a removal, each game makes its claim again as if that player had never been there

    Example: The game's 4 keys were hidden under Dag's made-up ones
      Given the game has 4 keys, and has accepted Mira and Dag
      And Mira has brought 1 key
      And Dag has found 6 keys
      And the game has joined the pool
      When Mira removes Dag
      Then the pool holds 4 keys

    Example: The game's claim had made up for Dag's spending
      Given the game has 3 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And Dag has spent 3 keys
      And the game has joined the pool
      When Mira removes Dag
      Then the pool holds 4 keys

    @own-start @hands
    Example: The player is at the title screen when Mira removes Dag
      Given the game has 4 keys, and has accepted Mira and Dag
      And Mira has brought 1 key
      And Dag has found 6 keys
      And the game has joined the pool
      And the player has gone to the title screen
      When Mira removes Dag
      Then the game has claimed 4

  @pool.reset @promised
  Rule: A reset carries over what the pool holds for the players in the room

    Background:
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And the game has joined the pool
      And Dag has spent 3 keys

    Example: Dag drains the pool; Mira removes him, then resets
      When Mira removes Dag
      And Mira resets the pools
      Then the game has carried 4 keys over

    Example: Dag drains the pool; Mira resets, then removes him
      When Mira resets the pools
      And Mira removes Dag
      Then the pool holds 1 key

    Example: Dag drains the pool; Mira removes him and resets in one charter
      When Mira removes Dag and resets the pools at once
      Then the game has carried 4 keys over

    Example: Dag drains the pool and leaves; Mira resets
      When Dag leaves
      And Mira resets the pools
      Then the game has carried 4 keys over

  @pool.carry @promised
  Rule: What a game held at the reset is its claim from then on

    Example: Mira finds a key after the reset
      Given the game has 0 keys, and has accepted Mira
      And Mira has brought 3 keys
      And the game has joined the pool
      When Mira resets the pools
      And Mira finds 1 key
      Then the pool holds 4 keys

    @own-start @hands
    Example: The player is at the title screen during the reset
      Given the game has 0 keys, and has accepted Mira
      And Mira has brought 3 keys
      And the game has joined the pool
      And the player has gone to the title screen
      When Mira resets the pools
      Then the game has carried 3 keys over

    @own-start @hands
    Example: The game carries its own claim as it would be without the absent Dag
      Given the game has 4 keys, and has accepted Mira and Dag
      And Mira has brought 1 key
      And Dag has found 6 keys
      And the game has joined the pool
      And the player has gone to the title screen
      When Dag leaves
      And Mira resets the pools
      Then the game has carried 4 keys over

  @pool.two-resets @promised
  Rule: A second reset loses nothing that the first one carried

    Example: Dag drains the pool and leaves; Mira resets twice before anyone has joined again
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And the game has joined the pool
      And Dag has spent 3 keys
      When Dag leaves
      And Mira resets the pools twice in a row
      Then the game has carried 4 keys over

    Example: A game that two resets do not admit keeps the larger carry
      Given the game has 0 keys, and has accepted Mira
      And Mira has brought 5 keys
      When Mira resets the pools without the game
      And Mira brings 1 key
      And Mira resets the pools without the game
      And the game joins the pool
      Then the pool holds 5 keys

  @pool.remove-and-reset @promised
  Rule: A removal and a reset that are given together act in that order

    Example: Dag makes up keys; Mira removes him and resets in one charter
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 1 key
      And the game has joined the pool
      And Dag has found 5 keys
      When Mira removes Dag and resets the pools at once
      Then the game has carried 1 key over

    @own-start @ini
    Example: The game is the maker, and Dag's removal and the reset are in one save of its ini file
      Given the game has made a room and accepted Tomas and Dag
      And the game has joined the pool
      And Tomas has brought 4 keys
      And Dag has spent 3 keys
      When the player removes Dag and resets the pools, in one save of the ini file
      Then the game's own charter removes Dag and nobody else
      And the game has carried 4 keys over

  @pool.maker-resets @promised
  Rule: The maker's reset admits the accepted players who are in the room, and no others

    @own-start @decides
    Example: The game is the maker, and resets after Dag has drained the pool and left
      Given the game has made a room and accepted Tomas and Dag
      And the game has joined the pool
      And Tomas has brought 4 keys
      And Dag has spent 3 keys
      And Dag has left
      When the player resets the pools
      Then the game has carried 4 keys over
      And the game's own charter admits Tomas
      And the game's own charter does not admit Dag

  @pool.took @promised
  Rule: The maker is shown who has taken more from the pools than they put in

    @own-start @decides
    Example: Dag finds 1 key and spends 4
      Given the game has made a room and accepted Tomas and Dag
      And the game has joined the pool
      And Tomas has brought 4 keys
      And Dag has found 1 key
      When Dag spends 4 keys
      Then the maker is shown that Dag took 3 keys

    @own-start @decides
    Example: Dag signs that he has spent more than ever entered the pool
      Given the game has made a room and accepted Tomas and Dag
      And the game has joined the pool
      And Tomas has brought 4 keys
      When Dag spends 1000000 keys
      Then the maker is shown that Dag took 4 keys
