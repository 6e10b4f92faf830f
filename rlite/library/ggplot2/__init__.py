"""The grammar of graphics, as adapters from R to `rlite.graphics.grammar`."""
