@client @save
Feature: No key out of nothing

  A game that comes back has the pool's count in its save, with everything that was found in it. If it claims that
  count without allowing for those finds, they count twice. In each story Mira brings 1 key and 3 more are found, so the
  records in the room must add up to 4 for everyone who counts them all, as Mira does.

  @pool.restart @promised
  Rule: A game that restarts and joins again does not add its count again

    @own-start
    Example: Mira finds the keys, and the game restarts
      Given the game has 0 keys, and has accepted Mira
      And Mira has brought 1 key
      And the game has joined the pool
      And Mira has found 3 keys
      When the game restarts with 4 keys in its save, and joins the pool
      Then the room's records add up to 4 keys

    @own-start
    Example: Dag finds the keys and leaves, and the game restarts
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 1 key
      And the game has joined the pool
      And Dag has found 3 keys
      And Dag has left
      When the game restarts with 4 keys in its save, and joins the pool
      Then the room's records add up to 4 keys

    @own-start
    Scenario Outline: The player finds the keys and restarts, and <then>
      Given the player has 1 key, and is going to have 4
      And the game has accepted Mira
      And the game has joined the pool
      And Mira has brought 1 key
      And the player has got it
      When the game restarts with 4 keys in its save, and joins the pool
      And <then>
      Then the room's records add up to 4 keys

      Examples: Whatever follows
        | then                           |
        | Mira says who she is again     |
        | Mira rejoins                   |
        | Ines comes and says who she is |

  @pool.room-lost @promised
  Rule: A game that is the first back after the relay's restart does not add its count again

    Example: Tomas has found the keys, and comes back after the game
      Given the game has 0 keys, and has accepted Mira and Tomas
      And Mira has brought 1 key
      And the game has joined the pool
      And Tomas has found 3 keys
      When the relay loses the room, and the game is the first back
      Then the room's records add up to 4 keys

    Example: Tomas has found the keys, and all come back together
      Given the game has 0 keys, and has accepted Mira and Tomas
      And Mira has brought 1 key
      And the game has joined the pool
      And Tomas has found 3 keys
      When the relay loses the room, and all come back
      Then the room's records add up to 4 keys

  @pool.records-stay @promised
  Rule: A game that loads its save again while it is alone does not add its count again

    @own-start @hands
    Example: Tomas finds the keys and leaves; the player loads her save again; Tomas returns
      Given the game has 0 keys, and has accepted Mira and Tomas
      And Mira has brought 1 key
      And the game has joined the pool
      And Tomas has found 3 keys
      When the player saves and loads again while the others are away
      Then the room's records add up to 4 keys

  @pool.crash @correction
  Rule: A key that the room has seen spent does not come back with a crash

    A join raises the pool to the count in the save, so our client saves a spend before it tells the room.

    @own-start @hands
    Example: The player opens three doors, and her game crashes
      Given the game has 4 keys, and has accepted Mira
      And the game has joined the pool
      When the player spends 3 keys, and the game crashes as soon as the room has heard of it
      And the game restarts, and joins the pool
      Then the room's records add up to 1 key

  @pool.heir @correction
  Rule: A record that a restarted game has moved to its new key is removed with that key

    Our client prevents the double count by moving its old record to its new key. A drainer could do the same, and must
    not outlast its removal that way.

    Example: Dag drains the pool, restarts and moves his record; Mira removes him
      Given the game has 3 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And Dag has spent 3 keys
      And the game has joined the pool
      When Dag restarts, and moves his record to his new key
      And Mira removes Dag
      Then the pool holds 4 keys
