/** Why a query will not be run. Unless it is final, the model that wrote the query is told, and may write another. */
export class Objection extends Error {
  constructor(
    message: string,
    readonly details: {
      /** For the model. It says how to write the same question, and never offers another. */
      readonly advice?: string | undefined;
      /** True when a comment in the query could answer the objection. */
      readonly mayGloss?: boolean;
      /** For the user. */
      readonly hint?: string | undefined;
      readonly isFinal?: boolean;
      /** A column that the query takes for granted. */
      readonly absent?: string | undefined;
      /** The query that was turned down. */
      readonly query?: string | undefined;
    } = {},
  ) {
    super(message);
  }
}
