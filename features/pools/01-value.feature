@client @save
Feature: What a pool holds

  A pool is one count that all players add to and spend from, such as the small keys of one dungeon. Each player keeps
  a signed record of three numbers: the base that it brought, what it has found since, and what it has spent. From all
  the records that it counts, a game works out:

      what entered the pool = the highest base (at least 0) + everything found
      what the pool holds   = what entered - everything spent

  Mira, Tomas and Dag are scripted, and their records are as the examples say. The game is one more player.

  @pool.value @promised
  Rule: What the players find adds up, and what they spend is taken out

    Background:
      Given the game has 0 keys, and has accepted Mira and Tomas
      And the game has joined the pool

    Example: Mira and Tomas find keys and open doors
      When Mira finds 3 keys
      And Tomas finds 4 keys
      And Mira spends 2 keys
      Then the pool holds 5 keys

    Example: Two who spend at once both pay
      Given Mira has found 5 keys
      When Mira spends 2 keys
      And Tomas spends 2 keys
      Then the pool holds 1 key

  @pool.brought @promised
  Rule: Of what the players brought, only the highest counts

    They may have found the very same keys, each in their own save.

    Example: Mira brings 2 keys and Tomas 5
      Given the game has 0 keys, and has accepted Mira and Tomas
      And Mira has brought 2 keys
      And Tomas has brought 5 keys
      When the game joins the pool
      Then the pool holds 5 keys

    Example: Dag signs that he brought less than nothing
      Given the game has 0 keys, and has accepted Mira and Dag
      And Dag has brought -1000 keys
      And Mira has found 2 keys
      When the game joins the pool
      Then the pool holds 2 keys

  @pool.debt @promised
  Rule: A pool below zero shows nothing, and the next find pays the debt first

    Background:
      Given the game has 0 keys, and has accepted Mira and Tomas
      And Mira has brought 1 key
      And the game has joined the pool
      And Mira has spent 1 key
      And Tomas has spent 1 key

    Example: Mira and Tomas use the last key at the same moment
      Then the pool holds 0 keys

    Example: Then Tomas finds three
      When Tomas finds 3 keys
      Then the pool holds 2 keys

  @pool.spend-limit @promised
  Rule: Nobody is charged more than entered the pool, nor more than a full count beyond their own finds

    So a player can empty a pool, but cannot take more than it really had. A full count is 15 keys.

    Background:
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 3 keys
      And the game has joined the pool

    Example: Dag signs that he has spent a million
      When Dag spends 1000000 keys
      Then the pool holds 0 keys

    Example: Dag's million takes no more than 15 of what is found later
      Given Dag has spent 1000000 keys
      When Mira finds 20 keys
      Then the pool holds 8 keys

    Example: What Dag has found himself raises his limit
      Given Mira has found 20 keys
      And Dag has found 2 keys
      When Dag spends 30 keys
      Then the pool holds 8 keys

  @pool.capacity @promised
  Rule: The save shows the pool's count, up to what the counter can hold

    What lies above is not lost.

    @hands
    Example: The pool holds more than 15 keys
      Given the game has 0 keys, and has accepted Mira
      And the game has joined the pool
      When Mira finds 18 keys
      Then the save shows 15 keys
      When Mira spends 5 keys
      Then the save shows 13 keys

    @hands @own-start
    Example: The pool holds more rupees than the player's wallet
      Given the game has accepted Mira
      And the player has a wallet for 99 rupees, in a room that pools them
      When Mira finds 150 rupees
      Then the save shows 99 rupees
      When the player spends 30 rupees
      Then the game's record says that it has found 0 and spent 30
      And the save shows 99 rupees

  @pool.own-record @promised
  Rule: A game signs what its own player finds and spends

    @own-start
    Scenario Outline: The player's count goes from 3 keys to <count>
      Given the player has 3 keys, and is going to have <count>
      And the game has accepted Mira
      And the game has joined the pool
      When the player gets it
      Then the game's record says that it has found <found> and spent <spent>

      Examples: A chest, and a door
        | count | found | spent |
        | 5     | 2     | 0     |
        | 2     | 0     | 1     |

  @pool.written @promised
  Rule: What the pool gives a game, or takes from it, is not that player's find or spend

    Example: Mira's finds and spends reach the game
      Given the game has 1 key, and has accepted Mira
      And the game has joined the pool
      When Mira finds 3 keys
      And Mira spends 2 keys
      Then the game's record says that it has found 0 and spent 0

  @pool.leave @promised
  Rule: A count that is switched to "own" stops following the pool, and nothing is taken back

    @hands
    Example: Mira stops pooling the keys
      Given the game has 0 keys, and has accepted Mira
      And the game has joined the pool
      And Mira has found 3 keys
      When Mira signs the rules "keys own"
      And Mira spends 2 keys
      Then the save shows 3 keys
