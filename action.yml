name: Rehearsal
description: Tries a SpacetimeDB publish before it is made, and says why it would fail
branding:
  icon: check-circle
  color: green
inputs:
  arguments:
    description: The options of `rehearse check`, one on each line, such as `--from=deployed`. Those in rehearsal.toml need not be repeated.
    default: ""
  token:
    description: The login token of the database's owner, for a check against the running database.
    default: ""
  working-directory:
    description: The folder to check.
    default: .
  command:
    description: A `rehearse` that is already installed. Without it, the action takes that of its own release, or else builds it.
    default: ""
outputs:
  verdict:
    description: will_pass, will_fail or cannot_tell.
    value: ${{ steps.check.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        REHEARSAL_ARGUMENTS: ${{ inputs.arguments }}
        REHEARSAL_COMMAND: ${{ inputs.command }}
        REHEARSAL_TOKEN: ${{ inputs.token }}
        REHEARSAL_RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
