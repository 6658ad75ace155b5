@client @save
Feature: Joining a pool

  A game joins a pool with the count in its save. It signs a claim as its base: the base at which the pool would hold
  just that count. Only the highest base counts, so a lower claim changes nothing.

  @pool.admitted @promised
  Rule: A game joins only once the maker has admitted it and its own player has accepted

    Until then its counts stay its own.

    Example: Mira has not admitted the game yet
      Given the game has 2 keys, and has accepted Mira
      And Mira has brought 5 keys
      Then the game signs no record
      When the game joins the pool
      Then the pool holds 5 keys

    @own-start @decides
    Example: Mira has admitted the game, whose player has not accepted
      Given the game is in a room with Mira
      When Mira admits the game
      Then the game signs no record
      When the player accepts the offer
      Then the game signs a record

    @own-start @decides @hands
    Example: The player loads a save with 5 keys in a room that she has accepted
      Given the game is in a room with Mira
      And the player has accepted the offer
      And the game has joined the pool
      And the player has loaded a save with 5 keys
      Then the game has claimed 0
      When the player accepts the offer
      And the game joins the pool
      Then the game has claimed 5

  @pool.new-pool @promised
  Rule: A category that is switched to pool is joined only once the player has accepted that

    Otherwise the others could spend her rupees before she has agreed.

    @own-start @decides
    Example: Mira pools the rupees during the session
      Given the game is in a room with Mira
      And the player has accepted the offer
      And the game has joined the pool
      When Mira signs the rules "rupees pool"
      Then the game signs no record for rupees
      When the player accepts the offer
      Then the game signs a record for rupees

  @pool.claim @promised
  Rule: A joiner with more raises the pool to its count, and one with less adds nothing

    Scenario Outline: The game comes with <count> keys to a pool of 3
      Given the game has <count> keys, and has accepted Mira and Tomas
      And Mira has brought 2 keys
      And Tomas has found 4 keys
      And Mira has spent 3 keys
      When the game joins the pool
      Then the pool holds <pool> keys

      Examples: More, as many, and fewer
        | count | pool |
        | 6     | 6    |
        | 3     | 3    |
        | 0     | 3    |

  @pool.debt-join @promised
  Rule: A game that joins a pool in debt pays the debt with its count

    So its keys are not lost: they come back when the player who caused the debt is removed.

    Background:
      Given the game has 2 keys, and has accepted Mira and Dag
      And Mira has brought 3 keys
      And Mira has spent 3 keys
      And Dag has spent 3 keys

    Example: The game brings 2 keys to a debt of 3
      When the game joins the pool
      Then the pool holds 0 keys

    Example: Mira removes Dag, who made the debt
      Given the game has joined the pool
      When Mira removes Dag
      Then the pool holds 2 keys

  @pool.nine-saves @promised
  Rule: A removal corrects the claims of a game's last eight joins

    Each loaded save is a join. Here Dag has emptied the pool, and the player loads a save with 3 keys. That claims 7,
    since 4 are taken out again. While the game remembers that join, Dag's removal turns the claim into 3.

    @own-start @hands
    Scenario Outline: The game has joined <joins> times when Mira removes Dag
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And the game has joined the pool
      And Dag has spent 4 keys
      And the player has loaded a save with 3 keys
      And the player has loaded <more> saves with 0 keys
      When Mira removes Dag
      Then the pool holds <pool> keys

      Examples: Eight joins, and so many that the second is forgotten
        | joins | more | pool |
        | 8     | 6    | 4    |
        | 10    | 8    | 7    |

  @pool.ninth-join @observed
  Rule: The ninth join makes a game forget its second, and it keeps the first

    @own-start @hands
    Example: Nine saves
      Given the game has 0 keys, and has accepted Mira and Dag
      And Mira has brought 4 keys
      And the game has joined the pool
      And Dag has spent 4 keys
      And the player has loaded a save with 3 keys
      And the player has loaded 7 saves with 0 keys
      When Mira removes Dag
      Then the pool holds 7 keys
